// Package cli is the command line: one file for each command, each a thin
// front end that parses options, calls the pipeline and prints the result.
//
// Results go to standard output; notices, progress and errors to standard
// error. A command ends with nil for exit code 0, with errReported or a
// refusal for 1, and with any other error for 2.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/pipeline"
)

// commands lists the commands in the order in which help shows them.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.analyzeCommand(),
		a.refactorCommand(),
		a.applyCommand(),
		a.explainCommand(),
		a.packetCommand(),
		a.mcpCommand(),
		a.patchCommand(),
		a.anchorsCommand(),
		a.revertCommand(),
		a.journalCommand(),
		a.skiplistCommand(),
		a.serveCommand(),
	}
}

// An app is one run of the command line: its streams and global options.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	policy string // --policy, as it was typed
}

// errReported ends a command with exit code 1 and no further message: findings
// remain, or a refusal has been printed.
var errReported = errors.New("already reported")

// A refusal is an error that ends a command with exit code 1: the request was
// understood, and nothing was changed.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Run runs the command that args name and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(protectListedFiles(args))
	err := root.Execute()
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return 1
	}
	fmt.Fprintf(stderr, "%s %s\n", paletteFor(stderr).paint(red, "error:"), logText(err.Error()))
	if errors.As(err, new(refusal)) || pipeline.IsRefusal(err) {
		return 1
	}
	return 2
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := group("fixpack", "Find risky code, and fix it in packs", a.commands()...)
	root.Long = `fixpack finds risky code, groups the fixes into packs and applies them.
An edit lands where it was meant to, or nothing is written.

Exit codes: 0 clean or done; 1 findings remain, or a refusal; 2 bad usage, policy or I/O.`
	root.Example = `  fixpack analyze     show findings and packs
  fixpack refactor    preview the fixes
  fixpack apply       make the fixes that are decided AUTO
  fixpack revert      undo that`
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("fixpack {{.Version}}\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.Flags().Bool("version", false, "print the version")
	root.PersistentFlags().StringVar(&a.policy, "policy", "", "use the policy in `FILE` instead of the nearest one")
	addStockCommands(root)
	return root
}

// warn prints a line on standard error about something that does not stop the command.
func (a *app) warn(format string, args ...any) {
	message := logText(fmt.Sprintf(format, args...))
	fmt.Fprintf(a.stderr, "%s %s\n", paletteFor(a.stderr).paint(yellow, "warning:"), message)
}
