package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A library that serves or fetches brings megabytes of code, which every start of a command pays for.
func TestCommandsLinkNoNetworkCode(t *testing.T) {
	for _, command := range []string{"mapper", "reducer", "partitioner", "localrun"} {
		packages, err := exec.Command("go", "list", "-deps", "keyroute/"+command).Output()
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains(strings.Fields(string(packages)), "net") {
			t.Errorf("%s links the package net; find the library that imports it", command)
		}
	}
}
