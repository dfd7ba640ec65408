# Writes each subscriber with the name of the plan that came just before.
BEGIN { FS = OFS = "\t" }
$2 == 0 { plan = $1; name = $3; next }
{ print $3, ($1 == plan ? name : "unknown") }
