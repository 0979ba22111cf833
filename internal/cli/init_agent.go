package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app/agentsetup"
	"github.com/fixpack/fixpack/internal/app/setup"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

func agentFlag(cmd *cobra.Command, agents *[]string) {
	known := agentsetup.Names()
	cmd.Flags().StringSliceVar(agents, "agent", nil, "also set up the coding agent `NAME`: "+strings.Join(known, ", ")+"; may be repeated")
	// It fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(known, cobra.ShellCompDirectiveNoFileComp))
}

// initWithAgents writes a policy unless there is one, and adds fixpack to the agents' settings.
func (c *cli) initWithAgents(cmd *cobra.Command, site policySite, agents []string, dryRun bool) error {
	for _, name := range agents {
		if !slices.Contains(agentsetup.Names(), name) {
			return usageError(cmd, "no agent is named %q; use one of %s", name, strings.Join(agentsetup.Names(), ", "))
		}
	}
	// This comes first, so that a file that does not parse leaves everything as it was.
	plan, err := agentsetup.Prepare(site.project, site.dir, agents)
	if err != nil {
		return err
	}
	err = setup.CheckVacant(site.project.Root(), site.dir)
	switch exists, _ := errors.AsType[*setup.ExistsError](err); {
	case exists == nil:
		if err := c.initPolicy(cmd.Context(), site, dryRun); err != nil {
			return err
		}
	case exists.IsPolicy:
		fmt.Fprintf(c.stderr, "%s holds a policy already, which stays as it is.\n", text.ShowPath(exists.Path))
	default:
		c.warn("%v", exists)
	}
	if dryRun {
		err = c.printAgentDiffs(plan)
	} else {
		err = c.writeAgentFiles(cmd, plan)
	}
	if err != nil {
		return err
	}
	c.warnAll(plan.Warnings)
	if !site.project.Root().IsRepository() {
		c.warn("this is no git repository, so an agent cannot be told what is new until you run `git init` and commit")
	}
	c.warnIfAgentCannotFindUs(site.project.Root().Dir())
	if len(plan.Warnings) > 0 {
		return errReported
	}
	return nil
}

// warnIfAgentCannotFindUs warns unless fixpack is on the PATH of any shell. npx and `uv run` put the project's own
// copy on PATH for one command only.
func (c *cli) warnIfAgentCannotFindUs(root string) {
	program, err := exec.LookPath("fixpack")
	if err != nil {
		c.warn("fixpack is not on the PATH, where the agent will look for it; put it there, or write its path in the settings")
		return
	}
	if rel, ok := workspace.Within(root, workspace.RealPath(filepath.Dir(program))); ok {
		c.warn("the fixpack on the PATH is this project's own, in %s; start the agent with that folder on its PATH, or write the path in the settings",
			text.ShowPath(rel))
	}
}

func (c *cli) printAgentDiffs(plan *agentsetup.Plan) error {
	var diff strings.Builder
	for _, f := range plan.Files {
		oldName := "/dev/null"
		if f.Exists {
			oldName = "a/" + f.Path
		}
		diff.WriteString(text.Unified(oldName, "b/"+f.Path, f.Before, f.After))
	}
	return c.printDiff(diff.String())
}

func (c *cli) writeAgentFiles(cmd *cobra.Command, plan *agentsetup.Plan) error {
	ctx, release := holdSignals(cmd.Context())
	defer release()
	if err := plan.Write(ctx); err != nil {
		return err
	}
	for _, f := range plan.Files {
		if f.After == f.Before {
			fmt.Fprintf(c.stdout, "%s has %s already.\n", text.ShowPath(f.Path), f.Holds)
		} else {
			fmt.Fprintf(c.stdout, "Added %s to %s.\n", f.Holds, text.ShowPath(f.Path))
		}
	}
	return nil
}
