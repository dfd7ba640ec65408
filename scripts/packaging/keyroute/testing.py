"""The pytest fixture localrun, which runs a Streaming job or its script."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from keyroute import Job, JobFailed, Result, ScriptResult, run_job, run_script
from keyroute._coverage import measuring
from keyroute._files import Data

__all__ = ["JobFailed", "JobWarning", "LocalRun", "Result", "localrun"]

_EXPECT = ("-expect", "--expect")


class JobWarning(UserWarning):
    """A warning of localrun's."""


class LocalRun:
    """run_job and run_script for a test. A relative path that is not in the current folder is looked for beside the test."""

    def __init__(self, test_folder: Path) -> None:
        self._test_folder = test_folder

    def __call__(
        self, lines: Data | Mapping[str, Data], *, files: Sequence[str | os.PathLike[str]] = (), **options: Any
    ) -> Result:
        """Takes the arguments of keyroute.run_job."""
        __tracebackhide__ = True
        found = files if isinstance(files, str) else [self._find_shipped(file) for file in files]
        data = self._find_all(lines) if isinstance(lines, Mapping) else self._find_data(lines)
        if isinstance(options.get("options"), (list, tuple)):
            options["options"] = list(self._find_golden(options["options"]))
        with _observing() as jobs:
            result = run_job(data, files=found, **options)
            jobs.append(result)
        return result

    def script(
        self, command: Sequence[str | os.PathLike[str]], *, hdfs: Mapping[str, Data] | None = None, **options: Any
    ) -> ScriptResult:
        """Takes the arguments of keyroute.run_script. A script that is found beside the test runs there."""
        __tracebackhide__ = True
        data = self._find_all(hdfs or {})
        with _observing() as jobs, pytest.MonkeyPatch.context() as patch:
            if any(self._is_only_beside(word) for word in command):
                patch.chdir(self._test_folder)
            result = run_script(command, hdfs=data, **options)
            jobs.extend(result.jobs)
        return result

    def _is_only_beside(self, path: str | os.PathLike[str]) -> bool:
        return not os.path.exists(path) and os.path.exists(self._test_folder / path)

    def _find_golden(self, options: Sequence[object]) -> Iterator[str]:
        previous = ""
        for word in map(str, options):
            option, mark, path = ("", "", word) if previous in _EXPECT else word.partition("=")
            is_golden = path and (previous in _EXPECT or option in _EXPECT)
            yield option + mark + str(self._find(path)) if is_golden and self._is_only_beside(path) else word
            previous = word

    def _find(self, path: str | os.PathLike[str]) -> Path:
        return self._test_folder / path if self._is_only_beside(path) else Path(path).absolute()

    def _find_shipped(self, file: str | os.PathLike[str]) -> str | Path:
        if not isinstance(file, str) or "#" not in file:
            return self._find(file)
        path, _, name = file.partition("#")
        return f"{self._find(path)}#{name}"

    def _find_data(self, data: Data) -> Data:
        return self._find(data) if isinstance(data, os.PathLike) else data

    def _find_all(self, named: Mapping[str, Data]) -> dict[str, Data]:
        return {name: self._find_data(data) for name, data in named.items()}


@contextmanager
def _observing() -> Iterator[list[Job]]:
    """Gives pytest the stderr, warnings and coverage of the jobs that are put in the list, or that fail."""
    __tracebackhide__ = True
    jobs: list[Job] = []
    with measuring(jobs):
        try:
            yield jobs
        except JobFailed as failure:
            jobs.extend(failure.jobs)
            raise
        finally:
            for job in jobs:
                sys.stderr.write(job.stderr)
                for warning in job.warnings:
                    warnings.warn(warning, JobWarning, stacklevel=4)


@pytest.fixture
def localrun(request: pytest.FixtureRequest) -> LocalRun:
    """Runs a Hadoop Streaming job on given input, or with .script a whole script."""
    return LocalRun(request.path.parent)
