package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/packet"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
)

func (a *app) packetCommand() *cobra.Command {
	var opts packet.Options
	var output string
	cmd := &cobra.Command{
		Use:   "packet [PATH...]",
		Short: "Write a Fix Packet for a coding agent",
		Long: `Write a Fix Packet for the paths (by default, the whole project): each violation
with its instructions and patch, and the constraints. The exit code is 1 while
there are violations.`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.packet(cmd.Context(), args, output, opts) },
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`, or with - to standard output (default: "+packet.FileName+" in the root)")
	cmd.Flags().BoolVar(&opts.All, "all", false, "also list findings that are decided SKIP or lie in protected files")
	cmd.Flags().StringVar(&opts.Since, "since", "", "also list edits since the git revision `REV` that break a constraint")
	return cmd
}

func (a *app) packet(ctx context.Context, paths []string, output string, opts packet.Options) error {
	t, err := a.target(paths, pipeline.Config{})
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
	var erase func()
	opts.Progress, erase = a.progress("Analysing")
	p, err := packet.Build(ctx, t.Project, t.paths, opts)
	erase()
	if err != nil {
		return err
	}
	a.warnAll(p.Notices)
	if err := a.writePacket(t, p, output); err != nil {
		return err
	}
	if len(p.Violations) > 0 {
		return errReported
	}
	return nil
}

func (a *app) writePacket(t *target, p *packet.Packet, output string) (err error) {
	switch output {
	case "-":
		_, err = a.stdout.Write(p.JSON())
		return err
	case "":
		_, err = p.Save(t.Root())
		output = t.show(packet.FileName)
	default:
		err = os.WriteFile(output, p.JSON(), 0o666)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Wrote %s: %s.\n", text.OneLine(output), text.Count(len(p.Violations), "violation"))
	return err
}
