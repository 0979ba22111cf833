package cli

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/text"
)

func (c *cli) journalCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "journal",
		Short: "List the runs that wrote, newest first",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			a, err := c.open()
			if err != nil {
				return err
			}
			runs, unreadable := a.Journal()
			switch {
			case asJSON:
				err = writeJSON(c.stdout, map[string]any{"runs": runs})
			case len(runs) > 0:
				err = c.printJournal(runs)
			case unreadable == nil:
				fmt.Fprintln(c.stdout, "The journal is empty.")
			}
			return errors.Join(unreadable, err)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every run's plans and files as JSON")
	return cmd
}

func (c *cli) printJournal(runs []app.JournalRun) error {
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTIME\tCOMMAND\tPLANS\tFILES")
	for _, run := range runs {
		command := run.Command
		if run.Reverts != "" {
			command += " of " + run.Reverts
		} else if run.RevertedBy != "" {
			command += " (reverted)"
		}
		var plans, files []string
		for _, plan := range run.Plans {
			plans = append(plans, plan.ID)
		}
		for _, file := range run.Files {
			files = append(files, text.ShowPath(string(file.Path)))
		}
		fmt.Fprintln(table, row(run.ID, run.Time.Local().Format(time.DateTime), command, text.FirstFew(plans, 1), text.FirstFew(files, 3)))
	}
	return table.Flush()
}

// row joins cells for a tabwriter, such that none can start a column or a line of its own.
func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(text.OneLine(cell), "\t", " ")
	}
	return strings.Join(cells, "\t")
}
