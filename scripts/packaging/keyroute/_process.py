"""Starts localrun, and leaves none of its processes behind."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

from keyroute._record import Job, JobFailed

# How long localrun has to stop its tasks and remove its folders.
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Ended:
    status: int
    stdout: bytes
    stderr: str
    has_timed_out: bool


@cache
def localrun() -> str:
    """Returns the localrun of this package, which is on PATH only if its virtualenv is active."""
    return next(str(file.locate()) for file in distribution("keyroute").files or () if file.name == "localrun")


class Runner:
    """Runs commands, all within one timeout."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._started = time.monotonic()

    def run(self, command: Sequence[str], folder: str | None = None) -> Ended:
        environment = {**os.environ, "KEYROUTE_PARENT": str(os.getpid())}  # so that it ends if this process is killed
        # A pipe would stay open for as long as any process that a script has left in the background.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
            has_timed_out = self._wait(process)
            stdout.seek(0)
            stderr.seek(0)
            return Ended(process.returncode, stdout.read(), stderr.read().decode(errors="replace"), has_timed_out)

    def timed_out(self, jobs: Sequence[Job]) -> JobFailed:
        running = ""
        for job in jobs:
            of_job = f", in the job that writes {job.report.get('output')}" if len(jobs) > 1 else ""
            for task in job.report.get("tasks") or ():
                if task["state"] == "killed":
                    running += f"\n{task['kind']} {task['number']} was still running{of_job}"
        return JobFailed(f"timed out after {self._timeout} s{running}", jobs)

    def explain(self, error: str, replay: Sequence[str], folder: str | None = None) -> str:
        """Returns a task's error with the record that it fails on, if its replay finds that in time."""
        said = self.run(replay, folder).stderr
        return said if error.partition("\n")[0] in said else error

    def _wait(self, process: subprocess.Popen[bytes]) -> bool:
        """Returns whether the time has run out. Popen's own timeout polls, which would double a small job's time."""
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            _stop(process)

        timer = None
        try:
            if self._timeout is not None:
                timer = threading.Timer(self._started + self._timeout - time.monotonic(), expire)
                timer.start()
            process.wait()
        finally:
            if timer:
                timer.cancel()
            _stop(process)
        return expired.is_set()


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Tasks have process groups of their own, so each localrun in this one must first be let end those."""
    process.terminate()  # exec passes it on, and waits for the records of its jobs
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_SECONDS)
    deadline = time.monotonic() + _GRACE_SECONDS
    with suppress(ProcessLookupError, PermissionError):  # the group is empty; macOS says so with the second
        os.killpg(process.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            process.poll()
            os.killpg(process.pid, 0)
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def last_lines(text: str) -> str:
    return "\n".join(text.splitlines()[-30:])
