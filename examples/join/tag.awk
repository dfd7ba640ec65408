# Tags each row by its file, so that a plan (0) sorts before its subscribers (1).
BEGIN { FS = OFS = "\t" }
ENVIRON["mapreduce_map_input_file"] ~ /plans\.tsv$/ { print $1, 0, $2; next }
{ print $2, 1, $1 }
