package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

type patchApplyOptions struct {
	app.PatchOptions
	dryRun, json bool
	checks       checkFlags
}

func (c *cli) patchApplyCommand() *cobra.Command {
	var opts patchApplyOptions
	cmd := &cobra.Command{
		Use:   "apply [FILE|-]",
		Short: "Apply a patch where it was meant, or not at all",
		Long: `Apply a patch from FILE or standard input. It may be V4A, compact blocks,
SEARCH/REPLACE or a unified diff, alone or inside a whole chat answer. Its paths
start at the root. All of its files change, or none does.`,
		Example: `  fixpack patch apply answer.md --dry-run
  pbpaste | fixpack patch apply --file app/api.py`,
		Args: onePatch,
		RunE: func(cmd *cobra.Command, args []string) error {
			edit, err := c.applyPatch(cmd.Context(), args, opts)
			outcome := app.NewOutcome(edit, err, opts.dryRun)
			if opts.json {
				return c.printPatchJSON(outcome, err)
			}
			if err != nil {
				return explainRefusal(err)
			}
			return c.printOutcome(outcome)
		},
	}
	placementFlags(cmd, &opts.Options)
	cmd.Flags().BoolVar(&opts.AllowBroken, "allow-broken", false, "let a file stop parsing, or mix two encodings")
	cmd.Flags().BoolVar(&opts.RequireClean, "require-clean", false, "refuse compact blocks with no hash in a file with uncommitted changes")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show the diff and write nothing")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the outcome as JSON")
	opts.checks.addTo(cmd, "write only if they pass")
	cmd.Flags().BoolVar(&c.linterFlags.trust, "trust", false, "run the policy's linters and checks this once, even if they are not trusted")
	return cmd
}

func (c *cli) applyPatch(ctx context.Context, args []string, opts patchApplyOptions) (*app.Edit, error) {
	a, src, err := c.openForPatch(args, &opts.Options)
	if err != nil {
		return nil, err
	}
	opts.Checks, err = opts.checks.options(a.Root())
	if err != nil {
		return nil, err
	}
	update, erase := c.status()
	defer erase()
	opts.Checks.Progress = update
	ctx, release := holdSignals(ctx)
	defer release()
	run := a.ApplyPatch
	if opts.dryRun {
		run = a.PreparePatch
	}
	edit, err := run(ctx, src, opts.PatchOptions)
	if err != nil {
		addRootHint(a.Root(), err)
		return nil, err
	}
	if !opts.dryRun {
		a.FindNewFindings(ctx, edit)
	}
	edit.Warnings = append(edit.Warnings, sameNameWarnings(a.Root(), edit.Changes)...)
	return edit, nil
}

// addRootHint extends the refusal of a missing file, if the patch's path would fit from the
// working directory. To take it from there would be a guess, since the root may have such a file too.
func addRootHint(root *workspace.Root, err error) {
	e, ok := errors.AsType[*patch.Error](err)
	if !ok || e.Code != patch.Missing {
		return
	}
	if other := fromWorkingDirectory(root, e.File); other != "" {
		e.Message += fmt.Sprintf("\nPaths in a patch start at the repository's root; the file in this folder is %s.", other)
	}
}

// sameNameWarnings tells of each path that names one file from the root and another from the working directory.
func sameNameWarnings(root *workspace.Root, changes []patch.Change) (warnings []string) {
	for _, change := range changes {
		path := cmp.Or(change.MovedFrom, change.Path)
		if other := fromWorkingDirectory(root, path); other != "" {
			warnings = append(warnings, fmt.Sprintf("paths in a patch start at the repository's root, so this one is for %s, not for %s in this folder", path, other))
		}
	}
	return warnings
}

// fromWorkingDirectory returns the other file that a path from the root would name if it
// started at the working directory. It returns "" if there is none.
func fromWorkingDirectory(root *workspace.Root, path string) string {
	abs, _ := filepath.Abs(path)
	if info, err := os.Stat(abs); err != nil || info.IsDir() {
		return ""
	}
	if rel, err := root.ResolveEntry(abs); err == nil && rel != path {
		return rel
	}
	return ""
}

func (c *cli) printPatchJSON(outcome app.Outcome, err error) error {
	if err := writeJSON(c.stdout, outcome); err != nil {
		return err
	}
	if app.IsRefusal(err) {
		return errReported
	}
	return err
}

func (c *cli) printOutcome(outcome app.Outcome) error {
	c.warnAll(outcome.Warnings)
	if outcome.DryRun {
		// The diff stands alone on standard output, so that it can be saved and applied.
		err := c.printDiff(outcome.Diff)
		fmt.Fprintln(c.stderr, text.Printable(outcome.Message))
		return err
	}
	for _, change := range outcome.Changes {
		fmt.Fprintln(c.stdout, text.OneLine(change.String()))
	}
	for _, f := range outcome.NewFindings {
		fmt.Fprintln(c.stdout, logText(fmt.Sprintf("new finding: %s:%d:%d: %s %s", text.ShowPath(f.File), f.Line, f.Column, f.Rule, text.OneLine(f.Message))))
	}
	if outcome.Journal != "" {
		outcome.Message += " Undo with: fixpack revert"
	}
	_, err := fmt.Fprintln(c.stdout, text.Printable(outcome.Message))
	return err
}
