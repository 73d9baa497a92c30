"""Choosing among models without the test set, and the record of what was chosen."""
