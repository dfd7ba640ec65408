#!/usr/bin/env python3
"""Maps both inputs of a join to the subscriber's number, and tags each line with its file."""

import os
import sys

is_plan = "plans" in os.path.basename(os.environ["mapreduce_map_input_file"])
for line in sys.stdin:
    phone, value = line.split()
    print(phone, "plan" if is_plan else "charge", value, sep="\t")
