"""Tests each job of the pipeline, and then its script. pytest --cov=. shows that they run every line."""

from pathlib import Path

import pytest

from keyroute import JobFailed
from keyroute.testing import LocalRun


def join(localrun: LocalRun, plans: list[str], charges: list[str]) -> list[str]:
    inputs = {"plans": plans, "charges": charges}
    return localrun(inputs, mapper="tag.py", reducer="join.py", files=["tag.py", "join.py"], check=True).lines


def test_a_plan_meets_its_charges(localrun: LocalRun) -> None:
    assert join(localrun, ["1 basic"], ["1 5", "1 7"]) == ["basic\t12"]


def test_a_bad_charge_is_named(localrun: LocalRun) -> None:
    with pytest.raises(JobFailed, match="charges:2: 1$"):
        join(localrun, ["1 basic"], ["1 5", "1"])


def test_totals_survive_the_combiner(localrun: LocalRun) -> None:
    lines = ["basic\t1", "basic\t5", "basic\t30"]
    result = localrun(lines, mapper="cat", combiner="total.py", reducer="total.py", files=["total.py"], check=True)
    assert result.lines == ["basic\t36"]


def test_the_whole_pipeline(localrun: LocalRun) -> None:
    result = localrun.script(["./run.sh", "/in", "/out"], hdfs={"/in": Path("data")}, check=True)
    assert result.read("/out") == ["basic\t155", "family\t75"]
    assert result.jobs[0].counters["spending"] == {"without a plan": 1}
