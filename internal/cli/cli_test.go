package cli

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fixpack/fixpack/internal/testenv"
)

// fixpack runs a command in the working directory and returns its standard output.
// Exit code 2 fails the test.
func fixpack(t testing.TB, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := Run(args, strings.NewReader(""), &stdout, &stderr); code > 1 {
		t.Fatalf("fixpack %s: exit code %d\n%s", strings.Join(args, " "), code, &stderr)
	}
	return stdout.String()
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t testing.TB, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// eachCommand calls do with each command's words, such as "patch apply", and what
// can follow them: its options, and each word that an option of a few words takes.
func eachCommand(do func(command string, options []string)) {
	root := (&cli{stdout: io.Discard}).rootCommand()
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		var options []string
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			options = append(options, "--"+f.Name)
			if c, ok := f.Value.(choice); ok {
				options = append(options, c.allowed...)
			}
		})
		if cmd.Name() == "completion" { // cobra's own, and so are the options below it
			do("completion", nil)
			return
		}
		if !cmd.HasSubCommands() || cmd == root {
			do(strings.TrimSpace(strings.TrimPrefix(cmd.CommandPath(), "fixpack")), options)
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(root)
}

func mentions(text, word string) bool {
	return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(word) + `($|[^\w-])`).MatchString(text)
}

func TestManualHasEveryCommandAndOption(t *testing.T) {
	parts := strings.Split(readFile(t, "../../docs/cli.md"), "\n## ")
	sections := map[string]string{"": parts[0]}
	for _, part := range parts[1:] {
		heading, body, _ := strings.Cut(part, "\n")
		sections[heading] = body
	}
	tableOption := regexp.MustCompile("(?m)^\\| `(--[a-z-]+)")
	eachCommand(func(command string, options []string) {
		section, ok := sections[command]
		if !ok {
			t.Errorf("docs/cli.md has no section %q", command)
			return
		}
		for _, option := range options {
			if !mentions(section, option) {
				t.Errorf("docs/cli.md does not give %s for fixpack %s", option, command)
			}
		}
		for _, match := range tableOption.FindAllStringSubmatch(section, -1) {
			if !mentions(strings.Join(options, " "), match[1]) {
				t.Errorf("docs/cli.md gives %s for fixpack %s, which has no such option", match[1], command)
			}
		}
	})
}

func TestScriptsRunEveryCommandAndOption(t *testing.T) {
	names, _ := filepath.Glob("../../testdata/script/*.txtar")
	var scripts string
	for _, name := range names {
		scripts += readFile(t, name)
	}
	eachCommand(func(command string, options []string) {
		// A run that ends in a usage error has not tried the option.
		runs := regexp.MustCompile(`(?m)^(\[.*\] )?(! exec|exec|exits [01]) fixpack `+command+`.*`).FindAllString(scripts, -1)
		if len(runs) == 0 {
			t.Errorf("no script in testdata/script runs fixpack %s", command)
			return
		}
		for _, option := range options {
			if !mentions(strings.Join(runs, "\n"), option) {
				t.Errorf("no script in testdata/script runs fixpack %s with %s", command, option)
			}
		}
	})
}

func TestArchitectureListsEveryPackage(t *testing.T) {
	page := readFile(t, "../../docs/architecture.md")
	listed, err := exec.Command(testenv.Tool(t, "go"), "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(listed))
	for _, importPath := range packages[1:] { // the first is the program itself
		name := strings.TrimPrefix(importPath, packages[0]+"/")
		// A row may give the folder once, as in `patch/internal/parse`, `place`.
		folder, base := path.Split(name)
		inRow := regexp.MustCompile("`" + folder + "(\\w+`, `)*" + base + "`")
		if !inRow.MatchString(page) {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
	}
}
