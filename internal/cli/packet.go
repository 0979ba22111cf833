package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

func (c *cli) packetCommand() *cobra.Command {
	var opts packet.Options
	var output string
	var checks checkFlags
	cmd := &cobra.Command{
		Use:   "packet [PATH...]",
		Short: "Write a Fix Packet for a coding agent",
		Long: `Write a Fix Packet for the paths (by default, the whole project): each violation
with its instructions and patch, and the constraints. The exit code is 1 while
there are violations.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.packet(cmd.Context(), args, output, opts, &checks)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`, or with - to standard output (default: "+packet.FileName+" in the root)")
	cmd.Flags().BoolVar(&opts.All, "all", false, "also list findings that are decided SKIP or lie in protected files")
	cmd.Flags().StringVar(&opts.Since, "since", "", "also list edits since the git revision `REV` that break a constraint or add a suppression comment")
	checks.addTo(cmd, "list each that fails")
	c.linterFlags.addTo(cmd)
	c.scopeFlags.addTo(cmd)
	return cmd
}

func (c *cli) packet(ctx context.Context, paths []string, output string, opts packet.Options, checks *checkFlags) error {
	t, err := c.target(paths, project.Config{})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		t.paths = nil
	}
	if output != "" && output != "-" {
		if opts.Output, err = filepath.Abs(output); err != nil {
			return err
		}
	}
	if opts.Checks, err = c.runChecks(ctx, t, checks); err != nil {
		return err
	}
	scanning, release := holdSignals(ctx)
	update, erase := c.progress("Analysing")
	p, err := t.app.FixPacket(scanning, scan.Options{Paths: t.paths, Progress: update}, opts)
	erase()
	release()
	if err != nil {
		return err
	}
	c.warnAll(p.Notices)
	if err := c.writePacket(t, p, output); err != nil {
		return err
	}
	if len(p.Violations) > 0 {
		return errReported
	}
	return nil
}

func (c *cli) writePacket(t *target, p *packet.Packet, output string) (err error) {
	switch output {
	case "-":
		_, err = c.stdout.Write(p.JSON())
		return err
	case "":
		_, err = p.Save(t.root())
		output = t.show(packet.FileName)
	default:
		err = os.WriteFile(output, p.JSON(), 0o666)
	}
	if err != nil {
		return err
	}
	contents := text.Count(len(p.Violations), "violation")
	if len(p.Suppressions) > 0 {
		contents += ", and " + text.Count(len(p.Suppressions), "new suppression comment") + " for a person to read"
	}
	_, err = fmt.Fprintf(c.stdout, "Wrote %s: %s.\n", text.OneLine(output), contents)
	return err
}
