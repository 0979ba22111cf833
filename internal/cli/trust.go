package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/trust"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

func (c *cli) trustCommand() *cobra.Command {
	var show, revoke bool
	cmd := &cobra.Command{
		Use:        "trust [PATH...]",
		Short:      "Let the project's linters, checks and other commands run",
		SuggestFor: []string{"allow", "untrust"},
		Long: `Show the commands that the project's policies want run, and record that you agree.
The record is kept outside the project. A command that changes has to be trusted again.

A linter can run the project's own code, such as its eslint.config.js. So trust
only a project whose tests you would run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if show && revoke {
				return usageError(cmd, "give --show or --revoke, not both")
			}
			t, err := c.target(args, project.Config{})
			switch {
			case err != nil:
				return err
			case revoke:
				return c.revokeTrust(t)
			}
			return c.trust(t, show)
		},
	}
	cmd.Flags().BoolVar(&show, "show", false, "only show the commands; the exit code is 1 if some are not trusted")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "forget all that is trusted in this project")
	return cmd
}

func (c *cli) trust(t *target, onlyShow bool) error {
	paths := t.paths
	if len(t.typed) == 0 {
		paths = nil
	}
	programs, err := t.app.Programs(paths)
	if err != nil {
		return err
	}
	if len(programs) == 0 {
		fmt.Fprintln(c.stdout, "No policy here names a command to run, so there is nothing to trust.")
		return nil
	}
	untrusted := 0
	for _, program := range programs {
		state := "trusted"
		if !t.app.Settings().Trusts(program) {
			state = "new"
			untrusted++
		}
		fmt.Fprintf(c.stdout, "%-7s  %s\n", state, scan.DescribeProgram(program))
	}
	switch {
	case untrusted == 0:
		return nil
	case onlyShow:
		fmt.Fprintf(c.stdout, "To trust the new ones: %s\n", t.commandLine("trust"))
		return errReported
	}
	if err := app.Trust(t.app.Settings().Project(), programs); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "Trusted %s in %s. To undo: fixpack trust --revoke\n", text.Count(untrusted, "new command"), text.ShowPath(t.root().Dir()))
	return nil
}

func (c *cli) revokeTrust(t *target) error {
	had, err := trust.Revoke(t.root().Dir())
	if err != nil {
		return err
	}
	message := "Nothing was trusted in %s.\n"
	if had {
		message = "Nothing is trusted in %s any more.\n"
	}
	_, err = fmt.Fprintf(c.stdout, message, text.ShowPath(t.root().Dir()))
	return err
}
