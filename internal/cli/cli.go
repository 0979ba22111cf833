// Package cli is the command line. Each command has a file, in which it parses its
// options, calls package app and prints the result.
//
// Results go to standard output; notices, progress and errors to standard
// error. A command returns nil for exit code 0, a refusal or errReported for 1,
// and any other error for 2.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
)

// commands lists the commands in the order in which help shows them.
func (c *cli) commands() []*cobra.Command {
	return []*cobra.Command{
		c.initCommand(),
		c.analyzeCommand(),
		c.refactorCommand(),
		c.applyCommand(),
		c.explainCommand(),
		c.packetCommand(),
		c.runCommand(),
		c.trustCommand(),
		c.mcpCommand(),
		c.hookCommand(),
		c.patchCommand(),
		c.anchorsCommand(),
		c.revertCommand(),
		c.journalCommand(),
		c.skiplistCommand(),
		c.serveCommand(),
	}
}

// A cli is one run of the command line: its streams and global options.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	policy string // --policy, as it was typed
	// These stay empty for a command that does not add them.
	linterFlags linterFlags
	scopeFlags  scopeFlags
}

// errReported ends a command with exit code 1 and no further message: findings
// remain, or a refusal has been printed.
var errReported = errors.New("already reported")

// exitInterrupted is what a shell reports of a program that Ctrl-C has ended.
const exitInterrupted = 130

// Run runs the command that args name and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &cli{stdin: stdin, stdout: stdout, stderr: stderr}
	root := c.rootCommand()
	root.SetArgs(protectListedFiles(args))
	err := root.Execute()
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return 1
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	c.printError(err)
	if app.IsRefusal(err) {
		return 1
	}
	return 2
}

func (c *cli) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := group("fixpack", "Find risky code, and fix it in packs", c.commands()...)
	root.Long = `fixpack finds risky code, groups the fixes into packs and applies them.
An edit lands where it was meant to, or nothing is written.

Exit codes: 0 clean or done; 1 findings remain, or a refusal; 2 bad usage, policy, linter or I/O.`
	root.Example = `  fixpack init        write a policy for this project
  fixpack analyze     show findings and packs
  fixpack refactor    preview the fixes
  fixpack apply       make the fixes that are decided AUTO
  fixpack revert      undo that`
	root.Version = version()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetVersionTemplate("fixpack {{.Version}}\n")
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.Flags().Bool("version", false, "print the version")
	root.PersistentFlags().StringVar(&c.policy, "policy", "", "use the policy in `FILE` instead of the nearest one")
	addStockCommands(root)
	return root
}

// quietly returns the same run with no warnings and no progress bar.
func (c *cli) quietly() *cli {
	quiet := *c
	quiet.stderr = io.Discard
	return &quiet
}

// warn prints a line on standard error about something that does not stop the command.
func (c *cli) warn(format string, args ...any) {
	message := logText(fmt.Sprintf(format, args...))
	fmt.Fprintf(c.stderr, "%s %s\n", paletteFor(c.stderr).paint(yellow, "warning:"), message)
}

func (c *cli) warnAll(notices []string) {
	for _, notice := range notices {
		c.warn("%s", notice)
	}
}

func (c *cli) printError(err error) {
	fmt.Fprintf(c.stderr, "%s %s\n", paletteFor(c.stderr).paint(red, "error:"), logText(err.Error()))
}
