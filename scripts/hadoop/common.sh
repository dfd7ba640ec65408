# shellcheck shell=bash
# Finds or fetches Hadoop, and starts Java on it. Sourced by the scripts that need Hadoop.
#
#   HADOOP_STREAMING_JAR     the Streaming jar of your own Hadoop, if it is not found
#   KEYROUTE_HADOOP_VERSION  use this Apache release, even if another Hadoop is installed
#   KEYROUTE_CLASSPATH       set by with-cluster: what its kind of cluster puts before Hadoop's jars
#   KEYROUTE_CLUSTER         set by with-cluster: the folder of the running cluster

hadoop_scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
hadoop_version=${KEYROUTE_HADOOP_VERSION:-3.4.2}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/keyroute

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

need() {
	command -v "$1" >/dev/null || die "$1 is not on PATH; install $2"
}

# checksum prints a short name for the bytes on stdin.
checksum() {
	cksum | tr ' ' -
}

# build_once FOLDER COMMAND... makes FOLDER, if it is absent, by running COMMAND with an
# empty folder as its last argument. FOLDER is a link made only after COMMAND succeeds, so
# half-done work is never seen. Of two callers at once, the loser drops its copy.
build_once() (
	folder=$1
	shift
	[[ -d $folder ]] && exit
	mkdir -p "${folder%/*}" || exit
	[[ -L $folder && ! -e $folder ]] && rm -f "$folder"
	draft=$(mktemp -d "$folder.XXXXXX") || exit
	trap '[[ $folder -ef $draft ]] || rm -rf "$draft"' EXIT
	"$@" "$draft" >&2 || exit
	ln -sn "${draft##*/}" "$folder" 2>/dev/null || [[ -d $folder ]]
)

# download_jars POM EXTRA FOLDER
download_jars() {
	need mvn "Maven, or set HADOOP_HOME to a Hadoop of your own"
	echo "${0##*/}: fetching Apache Hadoop $hadoop_version${2:+ ($2)} into $cache (once)"
	mvn --batch-mode --quiet --strict-checksums --file "$hadoop_scripts/$1" \
		-Dhadoop.version="$hadoop_version" -Dextra="$2" -DincludeScope=runtime -DoutputDirectory="$3" \
		-DmarkersDirectory="$3/markers" \
		org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies </dev/null
}

# fetch_hadoop sets hadoop_jars to the folder that holds the Apache release.
fetch_hadoop() {
	need java "a JDK (17 is known to work)"
	hadoop_jars=$cache/hadoop-$hadoop_version-$(checksum <"$hadoop_scripts/pom.xml")
	build_once "$hadoop_jars" download_jars pom.xml '' || die "cannot fetch Hadoop $hadoop_version with Maven"
}

# fetch_extra ARTIFACT prints the class path of one more of the release's jars.
fetch_extra() {
	local folder=$cache/extras/$1-$hadoop_version
	build_once "$folder" download_jars extras.xml "$1" || die "cannot fetch $1 $hadoop_version with Maven"
	echo "$folder/*"
}

# compile_to_jar SOURCE FOLDER compiles a class against Hadoop. It goes in a jar because that is what a job ships to a cluster.
compile_to_jar() {
	need javac "a JDK (17 is known to work)"
	mkdir "$2/classes"
	javac -proc:none -encoding UTF-8 -cp "$(hadoop_classpath):$streaming_jar" -d "$2/classes" "$1" &&
		jar cf "$2/classes.jar" -C "$2/classes" . && rm -r "$2/classes"
}

# jar_of CLASS prints the path of the jar with one of the sources beside this script, which it compiles on first use.
jar_of() {
	local source=$hadoop_scripts/$1.java built
	built=$cache/java/$1-$({ echo "$streaming_jar" && readlink -f "$(command -v javac)" && cat "$source"; } | checksum)
	build_once "$built" compile_to_jar "$source" || die "cannot compile $source"
	echo "$built/classes.jar"
}

# find_hadoop sets streaming_jar, and either own_hadoop (the user's hadoop command) or hadoop_jars.
find_hadoop() {
	if [[ -n ${HADOOP_STREAMING_JAR:-} && ! -f $HADOOP_STREAMING_JAR ]]; then
		die "HADOOP_STREAMING_JAR is $HADOOP_STREAMING_JAR, which is not a file"
	fi
	own_hadoop=
	if [[ -z ${KEYROUTE_HADOOP_VERSION:-} ]]; then
		if [[ -n ${HADOOP_HOME:-} ]]; then
			own_hadoop=$HADOOP_HOME/bin/hadoop
			[[ -x $own_hadoop ]] || die "HADOOP_HOME is $HADOOP_HOME, which has no bin/hadoop"
		else
			own_hadoop=$(command -v hadoop || true)
		fi
	fi
	if [[ -n $own_hadoop ]]; then
		find_own_streaming_jar
	else
		fetch_hadoop
		streaming_jar=$hadoop_jars/hadoop-streaming-$hadoop_version.jar
	fi
}

# Apache's tarball, Homebrew, Bigtop's packages and Cloudera's parcels each keep the jar somewhere else.
find_own_streaming_jar() {
	streaming_jar=${HADOOP_STREAMING_JAR:-}
	[[ -n $streaming_jar ]] && return
	local home=${HADOOP_HOME:-$(dirname "$(readlink -f "$own_hadoop")")/..}
	for streaming_jar in "$home"/{share/hadoop/tools/lib/,libexec/share/hadoop/tools/lib/,tools/lib/,}hadoop-streaming*.jar \
		{"$home"/..,"$home"/lib,/usr/lib}/hadoop-mapreduce/hadoop-streaming*.jar; do
		[[ -f $streaming_jar ]] && return
	done
	die "found $own_hadoop but not its Streaming jar; set HADOOP_STREAMING_JAR"
}

# hadoop_classpath prints the class path of the Hadoop that find_hadoop chose.
hadoop_classpath() {
	if [[ -n $own_hadoop ]]; then
		"$own_hadoop" classpath
	else
		echo "${KEYROUTE_CLUSTER:+$KEYROUTE_CLUSTER/conf:}$hadoop_scripts/conf:${KEYROUTE_CLASSPATH:+$KEYROUTE_CLASSPATH:}$hadoop_jars/*"
	fi
}

# exec_java EXTRA_CLASSPATH CLASS ARGS... replaces the shell, as the hadoop command does.
exec_java() {
	local extra=$1
	shift
	if [[ -n $own_hadoop ]]; then
		HADOOP_CLASSPATH=$extra${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH} exec "$own_hadoop" "$@"
	fi
	# Perf data is a file named for the process id, which two clusters' namespaces can share;
	# the JVM would then put a warning on stdout.
	# shellcheck disable=SC2086 # HADOOP_OPTS is a list of words
	exec java -XX:-UsePerfData ${HADOOP_OPTS:-} -cp "$(hadoop_classpath):$extra" "$@"
}
