"""Runs a job's whole script."""

from __future__ import annotations

import os
import posixpath
import shlex
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

from keyroute._files import Data, lines_of, place
from keyroute._process import Ended, Runner, last_lines, localrun
from keyroute._record import Job, JobFailed, read_report


class _HDFS:
    """A new HDFS, which lasts for as long as anything refers to it."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="keyroute-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.exec = [localrun(), "exec", "--hdfs", str(self.folder / "hdfs")]

    def fs(self, *words: str) -> Ended:
        return Runner(None).run([*self.exec, "hadoop", "fs", *words])

    def put(self, data: Data, path: str) -> None:
        if not path:
            raise ValueError("hdfs cannot replace the root: give each file or folder in it")
        local = Path(tempfile.mkdtemp(dir=self.folder), "data")
        place(data, local)
        for words in ["-mkdir", "-p", posixpath.dirname(path) or "."], ["-put", local.as_uri(), path]:
            if (ended := self.fs(*words)).status != 0:
                raise ValueError(f"cannot put {path} in HDFS: {ended.stderr}")


class ScriptResult:
    """A script that has succeeded. Its HDFS lasts as long as this does."""

    def __init__(self, stdout: str, jobs: list[Job], hdfs: _HDFS) -> None:
        self.stdout = stdout
        self.jobs = jobs
        self._hdfs = hdfs

    def read(self, path: str) -> list[str]:
        """Returns the lines of a file in HDFS, or of the files in a folder that a job would read."""
        if self._hdfs.fs("-test", "-d", path).status == 0:
            path = posixpath.join(path, "[^_.]*")
            if self._hdfs.fs("-test", "-e", path).status != 0:
                return []
        ended = self._hdfs.fs("-text", path)
        if ended.status != 0:
            raise OSError(ended.stderr.strip())
        return lines_of(ended.stdout)


def run_script(
    command: Sequence[str | os.PathLike[str]],
    *,
    hdfs: Mapping[str, Data] | None = None,
    check: bool = False,
    timeout: float | None = None,
) -> ScriptResult:
    """Runs a command under localrun exec, on a new HDFS. It raises JobFailed if the command, or any job of it, fails.

    hdfs maps paths to lines, text or a local Path. check is --check, and timeout is in seconds.
    Options of localrun exec, such as --allow, may come first in the command.
    """
    __tracebackhide__ = True
    if isinstance(command, str):
        raise TypeError('the command is a list, as in ["./run.sh", "/in"]')
    runner, store = Runner(timeout), _HDFS()
    try:
        for path, data in sorted((hdfs or {}).items(), key=lambda entry: entry[0]):  # a folder before what goes into it
            store.put(data, path.rstrip("/"))
        report_path = store.folder / "report.json"
        options = ["--report", str(report_path), *(["--check"] if check else [])]
        ended = runner.run([*store.exec, *options, *(os.fspath(word) for word in command)])
        report = read_report(report_path)
        jobs = [Job(job) for job in report.get("jobs") or ()]
        if ended.has_timed_out:
            raise runner.timed_out(jobs)
        if ended.status == 0 and report["succeeded"]:
            return ScriptResult(ended.stdout.decode(errors="surrogateescape"), jobs, store)
        failures = [_explain(runner, job) for job in jobs if not job.report["succeeded"]]
        message = "\n".join(failures) or f"the script exited with status {ended.status}:\n{last_lines(ended.stderr)}"
        raise JobFailed(message, jobs)
    except BaseException:
        store.remove()
        raise


def _explain(runner: Runner, job: Job) -> str:
    error, replay = job.report.get("error", "it did not finish"), job.report.get("replay", "")
    if replay.endswith(")"):  # (cd FOLDER && COMMAND); one with a hidden secret ends in a comment
        _, folder, _, *command = shlex.split(replay[1:-1])
        error = runner.explain(error, command, folder)
    output = job.report.get("output")
    return f"the job that writes {output}: {error}" if output else f"a job: {error}"
