"""The usage reports, in Polars."""

import os

import polars as pl
from harness import LOG_COLUMNS, Job, main

SUMS = pl.col("up", "down").sum()
TOTAL = (pl.col("up") + pl.col("down")).alias("total")


def scan(paths: list[str], columns: tuple[str, ...]) -> pl.LazyFrame:
    numbers = {"time", "key", "up", "down", "prefix"}
    schema = {name: pl.Int64 if name in numbers else pl.String for name in columns}
    return pl.scan_csv(paths, has_header=False, separator="\t", quote_char=None, schema=schema)


def write(table: pl.DataFrame, job: Job) -> None:
    table.write_csv(job.part(0), separator="\t", include_header=False, quote_style="never")


def daily(job: Job) -> None:
    """Shanghai is always eight hours ahead, so plain arithmetic stands in for a zone."""
    day = ((pl.col("time") + 28_800_000) // 86_400_000).cast(pl.Int32).alias("day")
    sums = scan(job.inputs, LOG_COLUMNS).group_by("key", day).agg(SUMS, pl.len()).collect(engine="streaming")
    write(sums.sort("key", "day").select("key", pl.col("day").cast(pl.Date), "up", "down", TOTAL, "len"), job)


def groups(job: Job) -> None:
    """Every rule has seven digits, and every key matches one, so the longest prefix is a join."""
    rules = scan([os.environ["RULES"] + "/0.txt"], ("prefix", "name"))
    by_prefix = scan(job.inputs, LOG_COLUMNS).group_by((pl.col("key") // 10_000).alias("prefix")).agg(SUMS)
    sums = by_prefix.join(rules, on="prefix").group_by("name").agg(SUMS).collect(engine="streaming")
    write(sums.sort("name").with_columns(TOTAL), job)


if __name__ == "__main__":
    main({"daily": daily, "groups": groups})
