"""Stage 2, splitting: set documents aside, so that a score means something."""
