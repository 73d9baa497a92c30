"""What the grader runs inside a submission's kernel, before the student's first cell."""

import io
import os
import random
import sys
from pathlib import Path

import numpy as np

from textclf_teach.grading.questions.answers import Discard

MOST_PRINTED = 2000
LARGEST_FILE = 200 * 10**6
PRINTED_FILE = ".printed.txt"
TRUNCATED = "\n[The rest of the output is cut off.]"


class _Truncating(io.TextIOBase):
    """A stream that keeps its first few characters in a file, and drops the rest."""

    def __init__(self, path: Path) -> None:
        self.path, self.room = path, MOST_PRINTED
        path.write_bytes(b"")

    def write(self, text: str) -> int:
        if self.room >= 0 and text:
            kept = text[: self.room] + TRUNCATED * (len(text) > self.room)
            self.room -= len(text)
            with self.path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(kept)
        return len(text)


def prepare() -> None:
    """Limit output and file sizes, and make unseeded randomness repeat from run to run."""
    sys.stdout, sys.stderr = _Truncating(Path.cwd() / PRINTED_FILE), Discard()
    random.seed(0)
    np.random.seed(0)
    if os.name == "posix":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_FSIZE)
        if ceiling == resource.RLIM_INFINITY or ceiling > LARGEST_FILE:
            resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
