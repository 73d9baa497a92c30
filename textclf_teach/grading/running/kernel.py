"""A Jupyter kernel for one submission, under limits on time, memory and output."""

import os
import re
import shutil
import site
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import Empty
from threading import Event

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from textclf_teach.base.wording import excerpt
from textclf_teach.grading.diagnosis.checks import IN_GRADER

# Only these are passed on, so that the instructor's tokens and passwords are not.
INHERITED = "PATH LD_LIBRARY_PATH LANG LC_ALL SYSTEMROOT WINDIR PATHEXT COMSPEC".split()
SETTINGS = {
    "TEXTCLF_EDITION": "practice",
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A `%pip install` left in one notebook must not change the Python that grades the others.
    "PIP_NO_INDEX": "1",
    "UV_OFFLINE": "1",
}
POLL_SECONDS, GRACE_SECONDS, START_SECONDS = 0.05, 2.0, 120.0


@dataclass(frozen=True)
class Limits:
    """What a submission may use: seconds for each cell or question, and megabytes in all."""

    seconds: float = 30
    megabytes: int = 2000
    total_seconds: float = 300


class Cancelled(Exception):
    """The whole run has been interrupted."""


class _ThisPython(KernelManager):
    """Runs the grader's own Python, whatever kernel a notebook names."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")


def _environment(home: str) -> dict[str, str]:
    """Return a kernel's variables: an empty home, and the means to find the grader's packages."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS
    environment |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home)
    environment |= {"MPLCONFIGDIR": home, "PYTHONUSERBASE": site.getuserbase()}
    if paths := os.environ.get("PYTHONPATH"):  # the kernel starts in another folder
        absolute = [str(Path(path).absolute()) for path in paths.split(os.pathsep)]
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment


@cache
def _font_lists() -> list[Path]:
    """Return matplotlib's index of fonts, which each empty home would take seconds to rebuild."""
    import matplotlib.font_manager

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))


class Kernel:
    """Starts when it is made. `run` reports a fault in words; `alive` says if it survived."""

    def __init__(self, folder: Path, limits: Limits, cancel: Event) -> None:
        self.limits, self.cancel, self.alive = limits, cancel, True
        self._tag = uuid.uuid4().hex
        self._home = tempfile.TemporaryDirectory(prefix="tc", ignore_cleanup_errors=True)
        home = self._home.name
        environment = _environment(home) | {IN_GRADER: self._tag}
        for path in _font_lists():
            shutil.copy(path, home)
        sockets = {"transport": "ipc", "ip": f"{home}/k"} if os.name == "posix" else {}
        self._manager = _ThisPython(connection_file=f"{home}/kernel.json", **sockets)
        with Path(os.devnull).open("wb") as nowhere:
            self._manager.start_kernel(cwd=folder, env=environment, stdout=nowhere, stderr=nowhere)
        self._process = psutil.Process(self._manager.provisioner.pid)  # type: ignore[union-attr]
        self._client = self._manager.client()
        # Only the replies to requests are read. Output has no listener, so none piles up here.
        self._client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        try:
            setup = "__import__('textclf_teach.grading.running.inside', fromlist='_').prepare()"
            if fault := self.run(setup, START_SECONDS):
                raise RuntimeError(f"The kernel did not start: it {fault}.")
        except BaseException:
            self.close()
            raise

    def run(self, code: str, seconds: float | None = None) -> str:
        """Run the code. Return "" if all went well, or what it did, to follow the word "it"."""
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        seconds = seconds or self.limits.seconds
        if (fault := self._wait(request, seconds)) is not None:
            return fault
        self._manager.interrupt_kernel()
        if self._wait(request, GRACE_SECONDS) is None:  # it caught the interrupt and went on
            self.close()
        return f"ran for more than {seconds:g} seconds and was stopped"

    def _wait(self, request: str, seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self.cancel.is_set():
                raise Cancelled
            try:
                reply = self._client.get_shell_msg(timeout=POLL_SECONDS)
            except Empty:
                if not self._manager.is_alive():
                    self.close()
                    return "made Python exit"
                if self._megabytes() > self.limits.megabytes:
                    self.close()
                    return f"used more than {self.limits.megabytes:,} MB of memory and was stopped"
                continue
            if reply["parent_header"].get("msg_id") == request:
                return self._fault(reply["content"])
        return None

    def _fault(self, content: dict[str, object]) -> str:
        if "ask_exit" in str(content.get("payload")):
            self.close()
            return "made Python exit"
        if content.get("ename") == "StdinNotImplementedError":
            return "called input(), and there is nobody to type during grading"
        if content["status"] == "ok":
            return ""
        message = re.sub(r"\(\d+\.py, line", "(line", str(content.get("evalue")))  # a cell's "file"
        return excerpt(f"raised {content.get('ename')}: {message}", 300)

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)]
        return []

    def _megabytes(self) -> float:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def close(self) -> None:
        """End the kernel and all that it started. Strays are known by an environment variable."""
        if not self.alive:
            return
        self.alive = False
        everyone = self._family()
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(IN_GRADER) == self._tag:
                    everyone.append(process)
        for process in everyone:
            with suppress(psutil.Error):
                process.kill()
        self._client.shell_channel.stop()
        self._client.context.destroy(linger=0)
        self._manager.shutdown_kernel(now=True)
        self._home.cleanup()
