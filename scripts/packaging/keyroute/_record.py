"""What localrun's report says of a job."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    """A job that has run."""

    report: dict[str, Any] = field(repr=False)
    """Its record, as -report writes it."""

    @property
    def counters(self) -> dict[str, dict[str, int]]:
        """The totals, by group and name."""
        return dict(self.report["counters"])

    @property
    def stderr(self) -> str:
        """What its tasks wrote there. Of a noisy task, that is the start and the end."""
        return "".join(task.get("stderr", "") for task in self.report.get("tasks") or ())

    @property
    def warnings(self) -> list[str]:
        """Likely mistakes, such as those that would give another result on a cluster."""
        return list(self.report["warnings"])


class JobFailed(AssertionError):
    """A job, its check or its script has failed, or has timed out. The message is localrun's."""

    def __init__(self, message: str, jobs: Sequence[Job] = ()) -> None:
        super().__init__(message)
        self.jobs = list(jobs)


def read_report(path: Path) -> dict[str, Any]:
    """Returns an empty report if localrun has stopped before it could write one."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
