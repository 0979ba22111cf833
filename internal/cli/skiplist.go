package cli

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
)

func (a *app) skiplistCommand() *cobra.Command {
	return group("skiplist", "List the packs that are not proposed, or take some off the list",
		a.skiplistListCommand(), a.skiplistRemoveCommand())
}

type skippedPack struct {
	ID string `json:"id"`
	state.Skip
}

func (a *app) skiplistListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the packs that were skipped or reverted",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, list, err := a.openSkiplist()
			if err != nil {
				return err
			}
			skipped := []skippedPack{}
			for _, id := range slices.Sorted(maps.Keys(list)) {
				skipped = append(skipped, skippedPack{id, list[id]})
			}
			if asJSON {
				return writeJSON(a.stdout, map[string]any{"skipped": skipped})
			}
			return a.printSkiplist(skipped)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func (a *app) printSkiplist(skipped []skippedPack) error {
	if len(skipped) == 0 {
		_, err := fmt.Fprintln(a.stdout, "The skiplist is empty.")
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tREASON\tRECIPE\tCONTEXT")
	for _, s := range skipped {
		fmt.Fprintln(table, row(s.ID, s.Reason, s.Recipe, s.Context))
	}
	return table.Flush()
}

func (a *app) skiplistRemoveCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "remove ID...",
		Short: "Let packs be proposed again",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if all == (len(ids) > 0) {
				return usageError(cmd, "name the IDs of packs, or give --all, but not both")
			}
			project, list, err := a.openSkiplist()
			if err != nil {
				return err
			}
			if all {
				ids = slices.Sorted(maps.Keys(list))
			}
			if err := project.Unskip(cmd.Context(), ids...); err != nil {
				return err
			}
			for _, id := range ids {
				fmt.Fprintf(a.stdout, "Removed %s from the skiplist.\n", text.Printable(id))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "empty the skiplist")
	return cmd
}

func (a *app) openSkiplist() (*pipeline.Project, state.Skiplist, error) {
	project, err := a.open()
	if err != nil {
		return nil, nil, err
	}
	list, err := project.Skiplist()
	return project, list, err
}
