package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
)

var patchFormats = []string{string(patch.V4A), string(patch.Compact), string(patch.SearchReplace), string(patch.Unified)}

func (c *cli) patchCommand() *cobra.Command {
	return group("patch", "Apply or convert a patch that a model wrote",
		c.patchApplyCommand(), c.patchConvertCommand(), c.patchInstructionsCommand())
}

// placementFlags adds the options that decide where a patch lands.
func placementFlags(cmd *cobra.Command, opts *patch.Options) {
	cmd.Flags().StringVar(&opts.File, "file", "", "the `PATH` for hunks that name none")
	cmd.Flags().BoolVar(&opts.FirstMatch, "first-match", false, "take the earliest of several places instead of refusing")
	cmd.Flags().BoolVar(&opts.Overwrite, "overwrite", false, "let a new or moved file replace one that is there")
}

// onePatch accepts a file, "-" or nothing.
func onePatch(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usageError(cmd, "%d patches were named, but only one can be read; name the file to be patched with --file", len(args))
	}
	return nil
}

// openForPatch returns the project and the text of the patch, and makes opts.File relative
// to the root. --file starts at the working directory, since a shell completes it from
// there. The paths inside a patch start at the root.
func (c *cli) openForPatch(args []string, opts *patch.Options) (a *app.App, src string, err error) {
	src, err = c.readPatch(args)
	if err != nil {
		return nil, "", err
	}
	a, err = c.open()
	if err != nil || opts.File == "" || filepath.IsAbs(opts.File) {
		return a, src, err
	}
	workDir, err := workingDirectory()
	if err != nil {
		return nil, "", err
	}
	opts.File, err = filepath.Rel(a.Root().Dir(), filepath.Join(workDir, opts.File))
	opts.File = filepath.ToSlash(opts.File)
	return a, src, err
}

// readPatch reads the file in args, or standard input, and no further than the limit.
func (c *cli) readPatch(args []string) (string, error) {
	in := c.stdin
	if len(args) == 1 && args[0] != "-" {
		f, err := os.Open(args[0])
		if err != nil {
			return "", fmt.Errorf("cannot read the patch: %w", err)
		}
		defer f.Close()
		in = f
	} else if isTerminal(in) {
		fmt.Fprintln(c.stderr, "Paste the patch, then press Ctrl-D on a line of its own.")
	}
	// PowerShell's > writes UTF-16 with a byte order mark.
	in = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(in, patch.MaxSize+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the patch: %w", err)
	}
	if len(data) > patch.MaxSize {
		return "", &patch.Error{Code: patch.TooLarge, Message: fmt.Sprintf("the patch is larger than the limit of %d MB; split it", patch.MaxSize>>20)}
	}
	return string(data), nil
}

// explainRefusal words a refused patch for a terminal, and passes any other error on.
func explainRefusal(err error) error {
	if !errors.As(err, new(*patch.Error)) && !errors.As(err, new(*app.CheckError)) {
		return err
	}
	return fmt.Errorf("refused as %s; nothing was written\n%w", app.AsRefusal(err).Code, err)
}
