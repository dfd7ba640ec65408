// Package conformance holds the tests that compare the commands with Apache Hadoop.
//
// A plain "go test" runs each job in testdata through the localrun binary and expects the
// part files that Hadoop wrote for it. It needs only Go, sh and awk.
//
// The tests behind the build tag "hadoop" ask Hadoop itself, through scripts/hadoop/run-java,
// and fail if it cannot be had:
//
//	go test -tags hadoop ./internal/test/conformance
//	go test -tags hadoop ./internal/test/conformance -run RandomJobs -jobs 2000 -seed 7 -timeout 1h
//
// To add a case, write its arguments and input in a new file (case_test.go gives the format)
// and run "scripts/record-cases NAME".
package conformance
