"""What a question is, and how an answer to one is collected as plain data."""
