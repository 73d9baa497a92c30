"""What can go wrong while a submission runs, and whose doing it may be."""

import errno
from dataclasses import dataclass
from enum import StrEnum, auto

from textclf_teach.base.wording import excerpt


class Kind(StrEnum):
    """The kinds of fault. Code branches on these, and people read `Fault.text`."""

    BLANK = auto()  # NotImplementedError, as in the handout
    RAISED = auto()
    INPUT = auto()
    UNREADABLE = auto()
    EXITED = auto()  # by calling exit()
    LACKING = auto()  # a module, a file or a resource that the student's computer may have had
    CRASHED = auto()
    SLOW = auto()
    OUT_OF_TIME = auto()  # the whole notebook's
    MEMORY = auto()
    DISK_FULL = auto()
    KILLED = auto()  # by another program


DOUBTFUL = {Kind.LACKING, Kind.CRASHED, Kind.SLOW, Kind.OUT_OF_TIME, Kind.MEMORY}
LACKS = (ImportError, MemoryError, OSError, KeyboardInterrupt)


@dataclass(frozen=True)
class Fault:
    """What a cell or an answer did in place of finishing. `text` can follow the word "it"."""

    kind: Kind
    text: str


class GraderFailed(Exception):
    """The grading machine has failed, so that no score could be trusted."""


class Cancelled(Exception):
    """The whole run has been interrupted."""


class NoInput(EOFError):
    """A submission has asked for typed input."""


def fault_of(error: BaseException) -> Fault:
    """Return the fault that an exception in a student's code amounts to.

    >>> fault_of(ModuleNotFoundError("No module named 'nltk'")).kind.name
    'LACKING'
    """
    if isinstance(error, NoInput):
        return Fault(Kind.INPUT, "called input(), and there is nobody to type during grading")
    message = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else error
    text = excerpt(f"raised {type(error).__name__}: {message}", 300)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Fault(Kind.DISK_FULL, text)
    if isinstance(error, NotImplementedError):
        return Fault(Kind.BLANK, text)
    return Fault(Kind.LACKING if isinstance(error, LACKS) else Kind.RAISED, text)
