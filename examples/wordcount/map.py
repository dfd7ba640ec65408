#!/usr/bin/env python3
"""Write each word of the input with a count of one."""

import re
import sys


def main() -> None:
    for line in sys.stdin:
        for word in re.findall(r"[a-z']+", line.lower()):
            print(f"{word}\t1")


main()
