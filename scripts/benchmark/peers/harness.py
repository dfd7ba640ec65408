"""The command line, the clock and the sync that both peers share."""

import argparse
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# The province-demo rules: each prefix has a part, and one more takes the rest.
PREFIXES = ("136", "137", "138", "139")
SEPARATORS = {"tab": "\t", "comma": ",", "space": " "}
LOG_COLUMNS = (
    "time", "key", "mac", "ip", "host", "category",
    "up_packets", "down_packets", "up", "down", "status",
)  # fmt: skip


@dataclass(frozen=True)
class Job:
    inputs: list[str]
    output: Path
    separator: str
    text_keys: bool

    def part(self, number: int) -> str:
        return str(self.output / f"part-{number:05d}")

    def key_range(self, prefix: str) -> tuple[int, int] | tuple[str, str]:
        """The keys that start with prefix, as a half-open range.

        Generated phones all have eleven digits, so the peers may read them as
        integers: that is faster, and sorts and prints the same.
        """
        if self.text_keys:
            return prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1)
        return int(prefix) * 10**8, (int(prefix) + 1) * 10**8


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def main(works: dict[str, Callable[[Job], None]]) -> None:
    """Do the work named on the command line, and print the seconds it took.

    The clock starts here, so Python's start-up, imports and exit are free.
    """
    parser = argparse.ArgumentParser()
    parser.add_argument("work", choices=works)
    parser.add_argument("--separator", choices=SEPARATORS, default="tab")
    parser.add_argument("--key-type", choices=("phone", "text"), default="phone")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("inputs", nargs="+")
    args = parser.parse_args()
    job = Job(args.inputs, args.output, SEPARATORS[args.separator], args.key_type == "text")

    start = time.perf_counter()
    job.output.mkdir()
    works[args.work](job)
    for path in [*job.output.iterdir(), job.output]:
        sync(path)
    print(time.perf_counter() - start)
