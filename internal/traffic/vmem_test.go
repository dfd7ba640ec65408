package traffic

import (
	"strings"
	"testing"
)

func TestVirtualMemoryWarningGivesASizeThatIsEnough(t *testing.T) {
	t.Setenv("mapreduce_map_memory_mb", "-1")
	if got := virtualMemoryWarning(1250, 2500); !strings.Contains(got, "allows 2150 MiB") || !strings.Contains(got, "-D mapreduce.map.memory.mb=3072,") {
		t.Errorf("in a default container: %q", got)
	}
	t.Setenv("mapreduce_map_memory_mb", "3072")
	if got := virtualMemoryWarning(1250, 2500+0.8*2048); got != "" {
		t.Errorf("in the container that it asked for: %q", got)
	}
}
