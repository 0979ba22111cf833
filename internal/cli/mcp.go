package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve a coding agent over MCP, on standard input and output",
		Long: `Serve the project of the working directory over the Model Context Protocol. The
tools are get_fix_packet, suggest_anchors, apply_patch, apply_plan and revert.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, err := a.open()
			if err != nil {
				return err
			}
			if isTerminal(a.stdin) {
				fmt.Fprintln(a.stderr, "Waiting for an MCP client on standard input. Ctrl-D ends.")
			}
			return mcpserver.Serve(cmd.Context(), project, version(), a.stdin, a.stdout)
		},
	}
}
