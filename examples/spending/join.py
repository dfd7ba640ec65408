#!/usr/bin/env python3
"""Writes each subscriber's plan with their charges. The plan may come anywhere among a key's values."""

import sys
from itertools import groupby

for _, records in groupby((line.split() for line in sys.stdin), key=lambda record: record[0]):
    plan, cents = None, 0
    for _, tag, value in records:
        if tag == "plan":
            plan = value
        else:
            cents += int(value)
    if plan is None:
        print("reporter:counter:spending,without a plan,1", file=sys.stderr)
    else:
        print(plan, cents, sep="\t")
