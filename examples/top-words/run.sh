#!/bin/sh
# The five commonest words of a folder of texts, in two jobs. It is a script for a
# cluster, and it runs unchanged without one: localrun exec examples/top-words/run.sh
set -e
cd "$(dirname "$0")"
streaming=$HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar

hadoop fs -rm -r -f -skipTrash top-words >&2
hadoop fs -mkdir top-words
hadoop fs -put texts top-words/texts

# Count each word.
hadoop jar "$streaming" -files words.awk,sum.awk -D mapreduce.job.reduces=2 \
	-input top-words/texts -output top-words/counts \
	-mapper 'awk -f words.awk' -combiner 'awk -f sum.awk' -reducer 'awk -f sum.awk' >&2

# Sort by count, largest first, and then by word. One reducer sees them all.
hadoop jar "$streaming" -files first.awk -D stream.num.map.output.key.fields=2 \
	-D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator \
	-D 'mapreduce.partition.keycomparator.options=-k2,2nr -k1,1' \
	-input top-words/counts -output top-words/ranked -numReduceTasks 1 \
	-mapper cat -reducer 'awk -f first.awk' >&2

hadoop fs -cat 'top-words/ranked/part-*'
