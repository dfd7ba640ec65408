#!/usr/bin/env python3
"""Sums the cents of each plan. It is a combiner too."""

import sys
from itertools import groupby

for plan, records in groupby((line.split() for line in sys.stdin), key=lambda record: record[0]):
    print(plan, sum(int(cents) for _, cents in records), sep="\t")
