# Writes each word with a count of one.
{
	count = split(tolower($0), words, /[^a-z]+/)
	for (i = 1; i <= count; i++)
		if (words[i] != "")
			print words[i] "\t1"
}
