"""Runs a Hadoop Streaming job, or its whole script, without Hadoop. Every rule is localrun's; this package only calls it."""

from keyroute._job import Result, run_job
from keyroute._record import Job, JobFailed
from keyroute._script import ScriptResult, run_script

__all__ = ["Job", "JobFailed", "Result", "ScriptResult", "run_job", "run_script"]
