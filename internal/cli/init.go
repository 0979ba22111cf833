package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app/setup"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

func (c *cli) initCommand() *cobra.Command {
	var dryRun bool
	var agents []string
	cmd := &cobra.Command{
		Use:        "init [DIR]",
		Short:      "Write a policy that fits the project, and reports only what is new",
		SuggestFor: []string{"setup", "configure"},
		Long: `Look at the project, and write a policy.toml in its root, or in DIR. The policy has
the project's linters, formatters, test command and default branch, and a comment
on each decision. Its commands are then trusted. An existing policy is never changed.

Linters and formatters are tried first, which can run the project's own code, such
as its eslint.config.js. To look at a project that you do not trust, give --dry-run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usageError(cmd, "give at most one folder")
			}
			if c.policy != "" {
				return usageError(cmd, "init writes policy.toml, and takes no --policy; for another file: fixpack init --dry-run > FILE")
			}
			site, err := findPolicySite(args)
			if err != nil {
				return err
			}
			if len(agents) > 0 {
				return c.initWithAgents(cmd, site, agents, dryRun)
			}
			err = c.initPolicy(cmd.Context(), site, dryRun)
			if _, exists := errors.AsType[*setup.ExistsError](err); exists {
				c.printError(err)
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only print the policy; write and trust nothing, and run none of the project's tools")
	agentFlag(cmd, &agents)
	return cmd
}

// A policySite is the folder in which init is to write.
type policySite struct {
	project *project.Project
	// dir is from the root.
	dir string
}

// findPolicySite returns the folder that was typed, or else the root of the working directory's project.
func findPolicySite(typed []string) (policySite, error) {
	folder := "."
	if len(typed) > 0 {
		paths, err := absolute(typed)
		if err != nil {
			return policySite{}, err
		}
		if info, err := os.Stat(paths[0]); err != nil || !info.IsDir() {
			return policySite{}, fmt.Errorf("%s is not a folder; name the one that is to hold policy.toml", text.ShowPath(typed[0]))
		}
		folder = workspace.RealPath(paths[0])
	}
	p, err := project.Open(folder, project.Config{})
	if err != nil {
		return policySite{}, err
	}
	if len(typed) > 0 {
		dir, err := p.Root().Resolve(folder)
		return policySite{p, dir}, err
	}
	// A home folder is often a repository of dotfiles, and so the root of any folder that is not one itself.
	root := p.Root().Dir()
	if home, err := os.UserHomeDir(); (err == nil && workspace.RealPath(home) == root) || filepath.Dir(root) == root {
		return policySite{}, fmt.Errorf("%s is not a project's folder; go to a project, or name the folder, as in `fixpack init .`", text.ShowPath(root))
	}
	return policySite{p, "."}, nil
}

// initPolicy writes a policy or, with dryRun, prints it. The error is a [*setup.ExistsError] if there is one in the way.
func (c *cli) initPolicy(ctx context.Context, site policySite, dryRun bool) error {
	if err := setup.CheckVacant(site.project.Root(), site.dir); err != nil && !dryRun {
		return err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	update, erase := c.status()
	update("Looking at the project")
	proposal, err := setup.Propose(ctx, site.project, setup.Options{Dir: site.dir, RunNothing: dryRun, OnStep: update})
	erase()
	if err != nil {
		return err
	}
	if dryRun {
		c.warnAll(proposal.Warnings)
		fmt.Fprintln(c.stderr, "Nothing was written or trusted, and no linter or formatter was tried.")
		_, err = io.WriteString(c.stdout, proposal.Text)
		return err
	}
	if err := proposal.Write(); err != nil {
		return err
	}
	c.printProposal(site, proposal)
	c.warnAll(proposal.Warnings)
	return nil
}

func (c *cli) printProposal(site policySite, proposal *setup.Proposal) {
	for _, note := range proposal.Notes {
		fmt.Fprintf(c.stdout, "%-10s %s\n", note.Topic, note.Text)
	}
	name := site.project.Root().Abs(proposal.Path)
	if workDir, err := workingDirectory(); err == nil {
		if rel, ok := workspace.Within(workDir, name); ok {
			name = rel
		}
	}
	fmt.Fprintf(c.stdout, "\nWrote %s", text.ShowPath(name))
	if len(proposal.Programs) > 0 {
		fmt.Fprintf(c.stdout, ", and trusted its %s", text.Count(len(proposal.Programs), "command"))
	}
	fmt.Fprintln(c.stdout, ". Read it, and commit it.")
	scope := "what the policy does not switch off"
	if proposal.NewSince != "" {
		scope = "only what is new since " + text.OneLine(proposal.NewSince)
	}
	fmt.Fprintf(c.stdout, "`fixpack analyze` reports %s: %s now.\n", scope, text.Count(proposal.Findings, "finding"))
}
