# Keeps the first five lines. Unlike head, it reads all of its input, as Hadoop requires.
NR <= 5 { print $1 "\t" $2 }
