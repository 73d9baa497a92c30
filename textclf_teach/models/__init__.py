"""Stage 3, training: one algorithm a file."""
