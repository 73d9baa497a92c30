"""One student's work, wherever it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

LATE = re.compile(r"_(LATE|late)_\d+_\d+_|LATE_anon_")


@dataclass(frozen=True)
class Submission:
    """One student's work. `read` raises ValueError, with the reason, if there is no notebook."""

    student: str
    lms_id: str
    file: str
    read: Callable[[], bytes]
    passed_over: tuple[str, ...] = ()  # their other notebooks
