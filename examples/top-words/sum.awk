# Sums the counts of each word. It writes what it reads, so it is the combiner too.
$1 != word && NR > 1 { print word "\t" total; total = 0 }
{ word = $1 ""; total += $2 }
END { if (NR > 0) print word "\t" total }
