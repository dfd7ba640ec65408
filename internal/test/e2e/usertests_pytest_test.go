//go:build hadoop

package e2e

import "testing"

func TestManualsPytestOfAJob(t *testing.T) {
	const command = "python3 -m venv venv && venv/bin/pip install -q pytest==9.2.0 && venv/bin/pytest test_wordcount.py"
	runUsersTest(t, "python", "test_wordcount.py", command, "1 passed")
}
