package analysis

import "github.com/fixpack/fixpack/analysis/internal/rule"

// A Query is a team's own rule, compiled.
type Query struct{ rule *rule.Rule }

// Rule describes the query as [Rules] describes the built-in ones.
func (q *Query) Rule() Rule { return q.rule.Doc }
