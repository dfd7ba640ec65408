"""Adds what tasks have run to the coverage that pytest is measuring."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from keyroute._record import Job

# Starts coverage in a task whose Python does not do so itself, or has no coverage of its own.
_STARTER = """import sys, warnings
sys.path.append({packages!r})
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    try:
        import coverage
        coverage.process_startup()
    except (ImportError, SyntaxError):
        pass  # this Python is too old for that coverage
sys.path.pop()
"""


@contextmanager
def measuring(jobs: Sequence[Job]) -> Iterator[None]:
    """Measures the tasks that start within it, if coverage is running. By its end, jobs must list their jobs."""
    coverage = sys.modules.get("coverage")
    current = coverage and coverage.Coverage.current()
    if not coverage or not current:
        yield
        return
    with tempfile.TemporaryDirectory(prefix="keyroute-") as folder, pytest.MonkeyPatch.context() as patch:
        settings = Path(folder, "settings")
        branch = current.get_option("run:branch")
        settings.write_text(
            f"[run]\nparallel = true\nbranch = {branch}\ndata_file = {folder}/data\ndisable_warnings = no-data-collected, no-ctracer\n"
        )
        Path(folder, "sitecustomize.py").write_text(_STARTER.format(packages=str(Path(coverage.__path__[0]).parent)))
        patch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
        patch.setenv("COVERAGE_PROCESS_START", str(settings))
        for rival in "COVERAGE_PROCESS_CONFIG", "COVERAGE_FILE", "COV_CORE_SOURCE", "COV_CORE_DATAFILE":
            patch.delenv(rival, raising=False)
        try:
            yield
        finally:
            for path in Path(folder).glob("data.*"):
                measured = coverage.CoverageData(str(path))
                measured.read()
                _add(current, measured, jobs)


def _add(current: Any, measured: Any, jobs: Sequence[Job]) -> None:
    sources = [Path(source).resolve() for source in current.get_option("run:source") or () if Path(source).is_dir()]
    for name in measured.measured_files():
        original = _original(Path(name), jobs)
        if not any(map(original.is_relative_to, sources or [Path.cwd()])):
            continue
        own_name = os.path.relpath(original) if current.get_option("run:relative_files") else str(original)
        if measured.has_arcs():
            current.get_data().add_arcs({own_name: measured.arcs(name)})
        else:
            current.get_data().add_lines({own_name: measured.lines(name)})


def _original(path: Path, jobs: Sequence[Job]) -> Path:
    """A task runs a copy of each shipped file or folder."""
    for job in jobs:
        for copy, original in job.report.get("shipped", {}).items():
            if path.is_relative_to(Path(copy).resolve()):
                return Path(original, path.relative_to(Path(copy).resolve())).resolve()
    return path
