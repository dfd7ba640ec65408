#!/usr/bin/env python3
"""Write the latest two readings of each station. The sort has put them first."""

import sys
from itertools import groupby, islice


def main() -> None:
    rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for station, readings in groupby(rows, key=lambda row: row[0]):
        print(station, *(f"{hour}h={level}" for _, hour, level in islice(readings, 2)), sep="\t")


main()
