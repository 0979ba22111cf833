package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

type insertOptions struct {
	remove, dryRun bool
	names          []string
}

func (a *app) anchorsInsertCommand() *cobra.Command {
	var opts insertOptions
	cmd := &cobra.Command{
		Use:        "insert [PATH...]",
		Short:      "Put marker comments around each file, class and function",
		SuggestFor: []string{"remove", "add"},
		Long: `Put marker comments around each file, class and function in the paths (by default,
the working directory). Only comments are added, and a second run changes nothing.

--remove takes them out again. It keeps markers whose names fixpack would not have
given, unless --anchor names them.`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.insertMarkers(cmd.Context(), args, opts) },
	}
	cmd.Flags().BoolVar(&opts.remove, "remove", false, "remove the markers instead")
	cmd.Flags().StringArrayVar(&opts.names, "anchor", nil, "only the anchor of this `NAME`; may be repeated")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "print a diff, and write nothing")
	return cmd
}

func (a *app) insertMarkers(ctx context.Context, paths []string, opts insertOptions) error {
	t, err := a.writableTarget(paths, pipeline.Config{})
	if err != nil {
		return err
	}
	if err := checkAnchorNames(ctx, t, opts.names); err != nil {
		return err
	}
	command, rewrite, verb := "anchors insert", anchors.Insert, "Marked"
	if opts.remove {
		command, rewrite, verb = "anchors insert --remove", anchors.Remove, "Unmarked"
	}
	update, erase := a.progress("Reading")
	fixes, err := t.RewriteMarkers(ctx, t.paths, update, func(rel, src string) string { return rewrite(rel, src, opts.names...) })
	erase()
	if err != nil {
		return err
	}
	a.warnAll(fixes.Notices)

	switch {
	case opts.dryRun:
		diff, err := patch.Write(patch.Unified, fixes.Changes...)
		if err != nil {
			return err
		}
		return a.printDiff(diff)
	case len(fixes.Changes) == 0 && opts.remove:
		fmt.Fprintln(a.stdout, "Nothing to remove. A marker that fixpack did not name needs --anchor NAME.")
	case len(fixes.Changes) == 0:
		fmt.Fprintln(a.stdout, "Nothing to mark.")
	default:
		if _, err := t.Write(ctx, fixes.Run(command)); err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "%s %s in %s. To undo: fixpack revert\n", verb, text.Count(pairsChanged(fixes.Changes), "anchor"), text.Count(len(fixes.Changes), "file"))
	}
	return nil
}

// checkAnchorNames returns an error for a name that no anchor in the target has.
func checkAnchorNames(ctx context.Context, t *target, names []string) error {
	if len(names) == 0 {
		return nil
	}
	files, _, err := t.ListAnchors(ctx, t.paths, nil)
	if err != nil {
		return err
	}
	var known []string
	for _, anchor := range newAnchorListing(files).Anchors {
		known = append(known, anchor.Anchor)
	}
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		if near := text.Resembling(name, known); near != "" {
			return fmt.Errorf("there is no anchor %q; did you mean %s?", name, near)
		}
		return fmt.Errorf("there is no anchor %q; 'fixpack anchors list' shows the names", name)
	}
	return nil
}

func pairsChanged(changes []patch.Change) (n int) {
	for _, c := range changes {
		gained := strings.Count(c.After, "ANCHOR:") - strings.Count(c.Before, "ANCHOR:")
		n += max(gained, -gained) / 2
	}
	return n
}
