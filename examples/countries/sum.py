#!/usr/bin/env python3
"""Sum the amounts of each country. It writes what it reads, so it is the combiner too."""

import sys
from itertools import groupby


def main() -> None:
    pairs = (line.split("\t") for line in sys.stdin)
    for country, group in groupby(pairs, key=lambda pair: pair[0]):
        print(f"{country}\t{sum(int(amount) for _, amount in group)}")


main()
