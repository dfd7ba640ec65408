// Package e2e tests the four commands as users run them: by the transcripts in
// testdata/script, the logs in testdata/logs, and the examples in the manual and the help.
//
// The build tag "hadoop" adds the tests that run them on real Hadoop, and on YARN.
package e2e
