"""Whether an answer is right and, if it is not, why."""
