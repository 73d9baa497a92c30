"""Collecting an answer where the student's code lives. Nothing here knows what is right."""

import io
import json
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from threading import RLock
from types import FrameType
from typing import Any

from textclf_teach.base.wording import excerpt
from textclf_teach.grading.questions.plain import decode, encode

LIBRARIES = ("textclf_teach", "sklearn")
# Output and warnings are silenced for the whole process, and the grader marks in several threads.
_ONE_AT_A_TIME = RLock()

# One call's result: {"value": encoded} or {"error": type, "message": text}, perhaps with
# "library": the name of one that it used. An answer that is not attempted has no results.
Result = dict[str, Any]


class Discard(io.TextIOBase):
    """A stream that keeps nothing."""

    def write(self, text: str) -> int:
        return len(text)


def results_of(answer: Any, cases: list[Any], watch: bool = False) -> list[Result]:
    """Return a value's one result, or a function's result for each case."""
    if answer is ...:
        return []
    if not cases:
        return [_attempt(lambda: answer, [], watch=False)]
    results = [_attempt(answer, decode(case, exact=True), watch) for case in cases]
    blank = all(result.get("error") == "NotImplementedError" for result in results)
    return [] if blank else results


def _attempt(function: Callable[..., Any], arguments: list[Any], watch: bool) -> Result:
    result: Result = {}

    def notice_library(frame: FrameType, event: str, _: object) -> None:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(LIBRARIES) and not module.startswith("textclf_teach.grading"):
            result.setdefault("library", module.split(".")[0])

    profiler = sys.getprofile()
    try:
        with _ONE_AT_A_TIME, redirect_stdout(Discard()), warnings.catch_warnings(action="ignore"):
            sys.setprofile(notice_library if watch else profiler)
            result["value"] = encode(function(*arguments))
    except (Exception, SystemExit) as error:
        sys.setprofile(profiler)
        result.update(error=type(error).__name__, message=_described(error, function))
    finally:
        sys.setprofile(profiler)
    return result


def _described(error: BaseException, function: object) -> str:
    """Return the error's message and the line of the student's function that it came from."""
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [f.line for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
    where = f", at `{excerpt(lines[-1], 120)}`" if lines and lines[-1] else ""
    return excerpt(str(error), 300) + where


def respond(namespace: Mapping[str, Any], request: str) -> None:
    """Answer the grader's request, from inside a submission's kernel, by writing a file."""
    name, cases, watch, reply = json.loads(request)
    results = results_of(namespace.get(name, ...), cases, watch)
    Path(reply).write_text(json.dumps(results), encoding="utf-8")
