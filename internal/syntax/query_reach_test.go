package syntax_test

import (
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
)

func TestQueryReach(t *testing.T) {
	for want, queries := range map[syntax.Reach][]string{
		syntax.WithinPiece: {
			`((call function: (_) @f . (_)* @rest) @a.b (#match? @f "^(a|_)*:") (#eq? @f "g"))`,
			`[(call) "def" ((string) @s (#eq? @s "x"))] @a (function_definition body: (block (_)+)) @b`,
			"( ; module\n call) @a ; (module)*",
		},
		syntax.WithinClass: {`(call) @a (class_definition) @b`, `[(call) (block)] @a`, `(decorated_definition) @a`},
		syntax.WithinFile: {
			`(module (comment) @a)`, `(_ (call) @a)`, `_ @a`, `(ERROR) @a`, `(expression) @a`, `(comment)+ @a`, `name: (identifier) @a`,
			`((comment) (function_definition) @a)`, `([(comment) (call)] . "def" @a)`, `[(call) ((comment) (comment))] @a`,
		},
	} {
		for _, source := range queries {
			query, err := syntax.CompileQuery(syntax.Named("python"), source)
			if err != nil {
				t.Errorf("%s: %v", source, err)
			} else if query.Reach != want {
				t.Errorf("%s has the reach %d, want %d", source, query.Reach, want)
			}
		}
	}
}
