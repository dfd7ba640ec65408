#!/usr/bin/env bash
# Prints what a script can see of its jobs: statuses, reasons, and the URIs that tasks are given.
job() {
	hadoop jar hadoop-streaming.jar "$@" >job.log 2>&1
	echo "status $?"
	grep -o 'Error Launching job : .*\|Output directory: .*' job.log
}

mkdir in
echo line >in/only
echo side >in/_side
cat >show.sh <<'END'
cat side cached
printenv mapreduce_map_input_file mapreduce_output_fileoutputformat_outputdir fs_defaultFS
printenv mapreduce_input_fileinputformat_inputdir
printenv mapreduce_job_cache_files | tr , '\n' | grep side
END
hadoop fs -put in /in

job -input /none -output out -mapper cat
job -input '/no*' -output out -mapper cat
job -input /in -output /in -mapper cat
job -files hdfs:///none -input /in -output out -mapper cat
job -input /in -output out -mapper cat -cacheFile '/none#name'
job -D mapreduce.job.maps=1 -files 'show.sh,hdfs:///in/_side#side' -cacheFile '/in/only#cached' \
	-input '../../i[n]' -output out -mapper 'sh show.sh' -numReduceTasks 0
hadoop fs -cat 'out/*'
