"""Runs one job."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from keyroute._files import Data, lines_of, place
from keyroute._process import Runner, localrun
from keyroute._record import Job, JobFailed, read_report


@dataclass(frozen=True)
class Result(Job):
    """A job that has succeeded, with its output."""

    parts: dict[str, list[str]]
    """The lines of each output file, without their ends, by the file's name."""

    @property
    def lines(self) -> list[str]:
        """The lines of all the files, in order."""
        return [line for part in self.parts.values() for line in part]


def run_job(
    input: Data | Mapping[str, Data],
    *,
    mapper: str,
    reducer: str | None = None,
    combiner: str | None = None,
    files: Sequence[str | os.PathLike[str]] = (),
    reducers: int | None = None,
    properties: Mapping[str, object] | None = None,
    options: Sequence[str] = (),
    check: bool = False,
    timeout: float | None = None,
) -> Result:
    """Runs a job in the current folder, or raises JobFailed.

    The input is lines, text, a Path, or a mapping from file names to those.
    files are shipped, properties go to -D, and options are localrun's. check is -check, and timeout is in seconds.
    """
    __tracebackhide__ = True
    if isinstance(files, str) or isinstance(options, str):
        raise TypeError('files and options are lists, as in files=["map.py"]')
    command = [localrun(), *(f"-D{name}={value}" for name, value in (properties or {}).items())]
    if files:
        command += ["-files", ",".join(map(_as_uri, files))]
    command += [*map(str, options), "-quiet", *(["-check"] if check else [])]
    command += ["-jobconf", "mapreduce.output.fileoutputformat.compress=false"]  # the result is text
    steps = {"-mapper": mapper, "-reducer": reducer, "-combiner": combiner, "-numReduceTasks": reducers}
    for option, value in steps.items():
        if value is not None:
            command += [option, str(value)]

    with tempfile.TemporaryDirectory(prefix="keyroute-") as folder:
        _place_input(input, Path(folder, "in"))
        command += ["-input", f"{folder}/in/*", "-output", f"{folder}/out", "-report", f"{folder}/report.json"]
        runner = Runner(timeout)
        ended = runner.run(command)
        report = read_report(Path(folder, "report.json"))
        jobs = [Job(report)] if report else []
        if ended.has_timed_out:
            raise runner.timed_out(jobs)
        if ended.status == 0:
            names = [part["name"] for part in report["parts"]]
            return Result(report, {name: lines_of(Path(folder, "out", name).read_bytes()) for name in names})
        message = report.get("error", ended.stderr)
        if attempts := re.findall(r"-replay (attempt_\w+)", report.get("replay", "")):
            message = runner.explain(message, [*command, "-replay", attempts[-1]])
        raise JobFailed(message.replace(f"{folder}/in/", ""), jobs)


def _place_input(data: Data | Mapping[str, Data], folder: Path) -> None:
    if not isinstance(data, Mapping):
        data = {Path(data).name if isinstance(data, os.PathLike) and Path(data).is_file() else "input": data}
    for name, content in (data or {"input": ""}).items():
        if not name or "/" in name or name.startswith((".", "_")):  # Hadoop would pass over the last two
            raise ValueError(f"{name!r} cannot name an input file: give a name without a slash, or a leading . or _")
        place(content, folder / name)


def _as_uri(file: str | os.PathLike[str]) -> str:
    """Text may end in #name, as in -files."""
    path, mark, name = file.partition("#") if isinstance(file, str) else (file, "", "")
    return Path(path).absolute().as_uri() + mark + name
