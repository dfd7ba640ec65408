#!/bin/sh
# Usage: run.sh INPUT OUTPUT. Joins the plans and charges in INPUT, and sums the charges of each plan.
set -e
mapred streaming -files tag.py,join.py -input "$1" -output "$2-joined" -mapper tag.py -reducer join.py
mapred streaming -files total.py -input "$2-joined" -output "$2" -mapper cat -combiner total.py -reducer total.py
hadoop fs -rm -r -skipTrash "$2-joined"
