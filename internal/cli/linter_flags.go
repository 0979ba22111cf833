package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/system"
)

// linterFlags are the options by which a command that scans takes in other linters.
type linterFlags struct {
	linters []string
	imports []string
	trust   bool
}

func (f *linterFlags) addTo(cmd *cobra.Command) {
	f.addLiveTo(cmd)
	cmd.Flags().StringArrayVar(&f.imports, "import", nil, "also take the findings of the SARIF report in `FILE`; may be repeated")
}

// addLiveTo leaves out --import, for a command that checks the files again after they have changed.
func (f *linterFlags) addLiveTo(cmd *cobra.Command) {
	known := catalog.Names()
	cmd.Flags().StringSliceVar(&f.linters, "linter", nil, "also run the linter `NAME`: "+strings.Join(known, ", ")+"; may be repeated")
	cmd.Flags().BoolVar(&f.trust, "trust", false, "run the policy's linters, formatters and checks this once, even if they are not trusted")
	// It fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc("linter", cobra.FixedCompletions(known, cobra.ShellCompDirectiveNoFileComp))
}

// words returns the options as they were given, for a command that is suggested next.
// With elsewhere set, that command will run in another folder.
func (f *linterFlags) words(elsewhere bool) (words []string) {
	for _, name := range f.linters {
		words = append(words, "--linter", system.ShellWord(name))
	}
	for _, name := range f.imports {
		if abs, err := filepath.Abs(name); err == nil && elsewhere {
			name = abs
		}
		words = append(words, "--import", system.ShellWord(name))
	}
	if f.trust {
		words = append(words, "--trust")
	}
	return words
}
