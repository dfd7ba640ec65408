#!/usr/bin/env python3
"""Write the country and the amount of each order."""

import csv
import sys


def main() -> None:
    for _order, country, _product, amount in csv.reader(sys.stdin):
        print(f"{country}\t{amount}")


main()
