package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

type patchApplyOptions struct {
	pipeline.PatchOptions
	dryRun, json bool
}

func (a *app) patchApplyCommand() *cobra.Command {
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
			result, id, err := a.applyPatch(cmd.Context(), args, opts)
			report := pipeline.NewPatchReport(result, err, opts.dryRun)
			report.Journal = id
			if opts.json {
				return a.printPatchJSON(report, err)
			} else if err != nil {
				return explainRefusal(err)
			}
			return a.printPatchReport(report)
		},
	}
	placementFlags(cmd, &opts.Options)
	cmd.Flags().BoolVar(&opts.AllowBroken, "allow-broken", false, "let a file stop parsing, or mix two encodings")
	cmd.Flags().BoolVar(&opts.RequireClean, "require-clean", false, "refuse compact blocks with no hash in a file with uncommitted changes")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show the diff and write nothing")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the outcome as JSON")
	return cmd
}

func (a *app) applyPatch(ctx context.Context, args []string, opts patchApplyOptions) (result *patch.Result, id string, err error) {
	project, src, err := a.openForPatch(args, &opts.Options)
	if err != nil {
		return nil, "", err
	}
	if opts.dryRun {
		result, err = project.PreparePatch(ctx, src, opts.PatchOptions)
	} else {
		ctx, release := holdSignals(ctx)
		defer release()
		result, id, err = project.ApplyPatch(ctx, src, opts.PatchOptions)
	}
	hintAtRoot(project, err)
	warnOfNamesakes(project, result)
	return result, id, err
}

// hintAtRoot helps with a patch whose paths start at the working directory. To
// take them so would be a guess: the root may have a file of the same name.
func hintAtRoot(project *pipeline.Project, err error) {
	e, ok := errors.AsType[*patch.Error](err)
	if !ok || e.Code != patch.Missing {
		return
	}
	if other := namesakeHere(project, e.File); other != "" {
		e.Message += fmt.Sprintf("\nPaths in a patch start at the repository's root; the file in this folder is %s.", other)
	}
}

// warnOfNamesakes tells of each path that names one file from the root and another from the working directory.
func warnOfNamesakes(project *pipeline.Project, result *patch.Result) {
	if result == nil {
		return
	}
	for _, c := range result.Changes {
		path := cmp.Or(c.MovedFrom, c.Path)
		if other := namesakeHere(project, path); other != "" {
			result.Warnings = append(result.Warnings, fmt.Sprintf("paths in a patch start at the repository's root, so this one is for %s, not for %s in this folder", path, other))
		}
	}
}

// namesakeHere returns the other file that a path from the root would name from the working directory, or "".
func namesakeHere(project *pipeline.Project, path string) string {
	here, _ := filepath.Abs(path)
	if info, err := os.Stat(here); err != nil || info.IsDir() {
		return ""
	}
	if rel, err := project.Root().ResolveEntry(here); err == nil && rel != path {
		return rel
	}
	return ""
}

func (a *app) printPatchJSON(report pipeline.PatchReport, err error) error {
	if err := writeJSON(a.stdout, report); err != nil {
		return err
	}
	if pipeline.IsRefusal(err) {
		return errReported
	}
	return err
}

func (a *app) printPatchReport(report pipeline.PatchReport) error {
	a.warnAll(report.Warnings)
	if report.DryRun {
		// The diff stands alone on standard output, so that it can be saved and applied.
		err := a.printDiff(report.Diff)
		fmt.Fprintln(a.stderr, text.Printable(report.Message))
		return err
	}
	for _, change := range report.Changes {
		fmt.Fprintln(a.stdout, text.OneLine(change.String()))
	}
	if report.Journal != "" {
		report.Message += " Undo with: fixpack revert"
	}
	_, err := fmt.Fprintln(a.stdout, text.Printable(report.Message))
	return err
}
