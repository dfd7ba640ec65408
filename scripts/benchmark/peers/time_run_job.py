"""Usage: time_run_job.py INPUT OUTPUT. Prints the mean seconds that keyroute.run_job takes on a tiny job."""

import shutil
import sys
import time
from pathlib import Path
from unittest.mock import patch

import keyroute

RUNS = 100
BINARY = shutil.which("localrun")

lines = Path(sys.argv[1]).read_text().splitlines()
# The package is not installed, so it is told where the binary under test is.
with patch("keyroute._job.localrun", new=lambda: BINARY):
    start = time.perf_counter()
    for _ in range(RUNS):
        result = keyroute.run_job(lines, mapper="mapper", reducer="reducer")
    print((time.perf_counter() - start) / RUNS)
Path(sys.argv[2]).mkdir()
Path(sys.argv[2], "part-00000").write_text("".join(line + "\n" for line in result.lines))
