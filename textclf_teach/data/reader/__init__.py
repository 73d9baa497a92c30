"""Reading a user's own file. Start at `reading.py`."""

from textclf_teach.data.reader.reading import read, read_corpus

__all__ = ["read", "read_corpus"]
