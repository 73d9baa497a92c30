"""Stage 4, evaluation: compare predictions with the truth."""
