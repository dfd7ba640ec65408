#!/usr/bin/env bash
# Usage: routes.sh RULES LOG. Runs the job in the three ways that need no Hadoop, and compares them.
# shellcheck disable=SC2046 # partitioner flags prints several words
set -eo pipefail
localrun traffic --rules "$1" --input "$2" --output "$1-traffic"
localrun -files "$BIN/mapper,$BIN/reducer" $(partitioner flags --rules "$1") -input "$2" -output "$1-streaming" -mapper "mapper --rules $1" -reducer reducer
mapper < "$2" | sort | reducer | partitioner split --rules "$1" --output "$1-pipe"
diff -r "$1-traffic" "$1-streaming"
diff -r "$1-traffic" "$1-pipe"
