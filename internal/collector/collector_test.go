package collector_test

import (
	"runtime/debug"
	"testing"

	"github.com/fixpack/fixpack/internal/collector"
)

// The server may run inside another program, which has settings of its own.
func TestEconomizeRestoresTheSettingsOfAnotherProgram(t *testing.T) {
	const percent, limit = 300, 8 << 30
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(limit)

	restoreFirst := collector.Economize()
	restoreSecond := collector.Economize()
	restoreFirst()
	restoreSecond()

	if got := debug.SetGCPercent(percent); got != percent {
		t.Errorf("the percentage is %d, want %d", got, percent)
	}
	if got := debug.SetMemoryLimit(limit); got != limit {
		t.Errorf("the limit on memory is %d, want %d", got, limit)
	}
}
