"""Labelled texts: the Corpus, the course's own corpora, and the reader for users' files."""
