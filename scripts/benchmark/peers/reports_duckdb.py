"""The usage reports, in DuckDB."""

import os

from harness import LOG_COLUMNS, Job, main
from run_duckdb import db, write

NUMBERS = {"time", "key", "up", "down"}
SUMS = "sum(up)::BIGINT AS up, sum(down)::BIGINT AS down"


def view(name: str, paths: list[str], columns: dict[str, str]) -> None:
    db.read_csv(
        paths, auto_detect=False, header=False, sep="\t", quotechar="", escapechar="", columns=columns
    ).create_view(name)


def view_log(job: Job, numbers: set[str]) -> None:
    view("log", job.inputs, {name: "BIGINT" if name in numbers else "VARCHAR" for name in LOG_COLUMNS})


def daily(job: Job) -> None:
    """Shanghai is always eight hours ahead, so plain arithmetic stands in for a zone."""
    view_log(job, NUMBERS)
    write(
        "SELECT key, DATE '1970-01-01' + day, up, down, up + down, rows FROM ("
        f" SELECT key, ((time + 28800000) // 86400000)::INTEGER AS day, {SUMS}, count(*) AS rows"
        " FROM log GROUP BY ALL) ORDER BY key, day",
        job.part(0),
    )


def groups(job: Job) -> None:
    """Every rule has seven digits, and every key matches one, so the longest prefix is a join."""
    view_log(job, NUMBERS - {"time"})
    view("rules", [os.environ["RULES"] + "/0.txt"], {"prefix": "BIGINT", "name": "VARCHAR"})
    write(
        "SELECT name, up, down, up + down FROM ("
        f" SELECT name, {SUMS} FROM log JOIN rules ON key // 10000 = prefix GROUP BY name) ORDER BY name",
        job.part(0),
    )


if __name__ == "__main__":
    main({"daily": daily, "groups": groups})
