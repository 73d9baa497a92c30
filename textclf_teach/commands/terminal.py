"""Talking to the person at the terminal."""

import sys

from textclf_teach.base.wording import shown


def say(message: str) -> None:
    """Tell the user something that is not part of the command's result."""
    print("\n".join(map(shown, message.split("\n"))), file=sys.stderr, flush=True)
