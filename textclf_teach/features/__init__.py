"""Stage 1, representation: turn each text into a row of numbers."""
