# Writes a log of `rows` rows over `keys` phone numbers. With `skew`, most share a few prefixes.
BEGIN {
	srand(seed + 1)
	split("136 137 138 139 150 155 180 186 192 166", prefixes)
	for (i = 0; i < rows; i++) {
		key = int(rand() * keys)
		prefix = prefixes[key % 10 + 1]
		if (skew && key % 100 < 90) prefix = "138"
		suffix = skew && key % 100 < 60 ? key : key * 7919 % 100000000
		printf "17%011d\t%s%08d\t02-00-00-00-00-00:CMCC\t192.0.2.1\texample.net\tvideo\t1\t2\t%d\t%d\t200\n", i, prefix, suffix, rand() * 9000, rand() * 90000
	}
}
