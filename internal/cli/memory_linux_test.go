package cli

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

// BenchmarkMemoryOfFindings reports the peak memory of commands on very many findings, and fails if that passes 1 GB.
func BenchmarkMemoryOfFindings(b *testing.B) {
	program := testenv.Program(b)
	reports := []string{"analyze --format=json --show-packs", "analyze --format=sarif", "analyze --format=github", "analyze --format=text"}
	fixes := []string{"analyze --format=json", "refactor --format=json --verbose", "apply --allow=suggest"}
	for _, c := range []struct {
		name           string
		files, repeats int
		unit           string // @ stands for the number of the repeat
		commands       []string
		exitCodes      string
	}{
		{"500,000 findings in ten files", 10, 50_000, "x@ = 1 \n", reports, "1"},
		{"10 MB at the limit", 1, 100_000, "x@ = '" + strings.Repeat("a", 88) + "' \n", fixes, "01"},
		{"33,000 packs", 1, 33_000, "def f@():\n    try:\n        a()\n    except:\n        b()\n    try:\n        a()\n    except:\n        b()\n", fixes, "01"},
		{"10 MB past the limit", 1, 3_400_000, "# \n", []string{"analyze", "apply"}, "2"},
	} {
		for _, command := range c.commands {
			b.Run(c.name+"/"+command, func(b *testing.B) {
				for b.Loop() {
					cmd := exec.Command(program, strings.Fields(command)...)
					cmd.Dir = writeRepeats(b, c.files, c.repeats, c.unit)
					err := cmd.Run()
					if cmd.ProcessState == nil || !strings.Contains(c.exitCodes, strconv.Itoa(cmd.ProcessState.ExitCode())) {
						b.Fatalf("the exit code is not one of %s: %v", c.exitCodes, err)
					}
					megabytes := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
					if megabytes > 1000 {
						b.Errorf("it took %.0f MB", megabytes)
					}
					b.ReportMetric(megabytes, "peak-MB")
				}
			})
		}
	}
}

// writeRepeats returns a new folder of Python files, each of which holds unit over and over.
func writeRepeats(b *testing.B, files, repeats int, unit string) (dir string) {
	var src []byte
	for i := range repeats {
		src = append(src, strings.ReplaceAll(unit, "@", strconv.Itoa(i))...)
	}
	dir = b.TempDir()
	for i := range files {
		if err := os.WriteFile(fmt.Sprintf("%s/m%d.py", dir, i), src, 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}
