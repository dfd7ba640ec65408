#!/usr/bin/env python3
"""Sum the counts of each word. It writes what it reads, so it is the combiner too."""

import sys
from itertools import groupby


def main() -> None:
    pairs = (line.split("\t") for line in sys.stdin)
    for word, group in groupby(pairs, key=lambda pair: pair[0]):
        print(f"{word}\t{sum(int(count) for _, count in group)}")


main()
