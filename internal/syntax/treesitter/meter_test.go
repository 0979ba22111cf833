package treesitter

import (
	"errors"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

func TestLimits(t *testing.T) {
	// The real limits take seconds to reach. The last step through the errors is the one that cannot be cancelled.
	small := cost{depth: 5000, memory: 8 << 20, work: 64 << 20}
	for _, test := range []struct {
		grammar *Grammar
		src     string
		want    error
	}{
		{JavaScriptGrammar(), "x = [" + strings.Repeat("1, ", 1000) + "]", nil},
		{JavaScriptGrammar(), "x = [" + strings.Repeat("1, ", 100_000) + "]", flat.TooLarge},
		{JavaScriptGrammar(), strings.Repeat("(", 6000), flat.TooDeep},
		{PythonGrammar(), strings.Repeat("(", 6000), flat.TooDeep},
		{TypeScriptGrammar(), strings.Repeat("x = ;\n", 800), flat.TooLarge},
		{BashGrammar(), "cat <<E\n" + strings.Repeat("$a ", 30_000) + "\nE\n", flat.TooCostly},
	} {
		tree, err := test.grammar.parseWithin([]byte(test.src), small)
		if !errors.Is(err, test.want) {
			t.Errorf("%.20q gives %v, want %v", test.src, err, test.want)
		}
		if err == nil {
			tree.Close()
		}
	}
}
