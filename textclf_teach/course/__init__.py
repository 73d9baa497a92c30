"""This course: its questions, one file a lesson, and setting up a learner's folder."""
