package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/mcpserver"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

func (c *cli) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp [DIR]",
		Short: "Serve a coding agent over MCP, on standard input and output",
		Long: `Serve the project that DIR (by default, the working directory) is in over the Model
Context Protocol. The tools are get_fix_packet, suggest_anchors, apply_patch,
apply_plan and revert. The home folder and / are served only if DIR names them.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := folderToServe(args)
			if err != nil {
				return err
			}
			p, err := c.openAt(dir, project.Config{})
			if err != nil {
				return err
			}
			if isTerminal(c.stdin) {
				fmt.Fprintln(c.stderr, "Waiting for an MCP client on standard input. Ctrl-D ends.")
			}
			ctx, release := holdSignals(cmd.Context())
			defer release()
			return mcpserver.Serve(ctx, p, version(), c.stdin, c.stdout, func(warning string) { c.warn("%s", warning) })
		},
	}
}

// folderToServe returns the folder that args name, or else the working directory. Some clients
// start their servers in / or the home folder, where an agent could edit all of the user's files.
func folderToServe(args []string) (string, error) {
	dir := "."
	named := len(args) > 0
	if named {
		dir = args[0]
	}
	if info, err := os.Stat(dir); os.IsNotExist(err) {
		return "", noSuchPath(dir)
	} else if err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a file; name the project's folder", text.ShowPath(dir))
	}
	root := workspace.FindRoot(dir)
	what := describeWideRoot(root)
	switch {
	case what == "", named && isSameFolder(dir, root):
		return dir, nil
	case isSameFolder(dir, root):
		return "", fmt.Errorf("the working directory is %s, not a project; name the project's folder, as in: fixpack mcp DIR", what)
	}
	return "", fmt.Errorf("the enclosing git repository is %s; run `git init` in the project, or serve all of it with: fixpack mcp %s", what, system.ShellWord(root))
}

// describeWideRoot says which folder root is, if it is too wide to be a project. Otherwise it returns "".
func describeWideRoot(root string) string {
	if isSameFolder(root, filepath.VolumeName(root)+string(filepath.Separator)) {
		return "the top of the file system"
	}
	if home, err := os.UserHomeDir(); err == nil && isSameFolder(root, home) {
		return "the home folder"
	}
	return ""
}

func isSameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
