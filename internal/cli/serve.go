package cli

import (
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/collector"
	"github.com/fixpack/fixpack/server"
)

// serverHeap is enough for a first file to be analysed with no collection. A server stays, so it gets less than a scan.
const serverHeap = 16 << 20

func (c *cli) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server",
		Long: `Run the language server on standard input and output, for an editor to start.
Its log goes to standard error.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			opts := server.Options{Log: c.stderr, Version: version()}
			if c.policy != "" {
				if opts.Policy, err = filepath.Abs(c.policy); err != nil {
					return err
				}
			}
			collector.Allow(serverHeap)
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if err := server.Serve(ctx, stdio{c.stdin, c.stdout}, opts); err != nil {
				c.printError(err)
				return errReported // LSP asks for exit code 1
			}
			return nil
		},
	}
	cmd.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	return cmd
}

// stdio is a connection whose ends stay open until the process exits.
type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }
