package packet

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
)

// The Fix Packet format has names of its own for some rules and their kinds. Agents
// match on them, so they are part of the format, as docs/fix-packet.schema.json gives it.
var (
	formatNames = map[string]struct{ id, title string }{
		"AST-C101-COMPLEXITY": {"ast-complexity", "Complexity Cap Exceeded"},
	}
	// gateByFamily goes by the part of a rule's ID before the first hyphen.
	gateByFamily = map[string]string{"AST": "ast"}
)

// namesOf returns what a packet calls a rule, and the kind of check that it belongs to.
func namesOf(rule analysis.Rule) (id, title, gate string) {
	gate = "lint"
	if family, _, ok := strings.Cut(rule.ID, "-"); ok && gateByFamily[family] != "" {
		gate = gateByFamily[family]
	}
	if name, ok := formatNames[rule.ID]; ok {
		return name.id, name.title, gate
	}
	return rule.ID, rule.Summary, gate
}

// RuleNames returns names with each that only a packet uses, such as "ast-complexity", replaced by its rule's ID.
func RuleNames(names []string) []string {
	names = slices.Clone(names)
	for rule, format := range formatNames {
		if i := slices.Index(names, format.id); i >= 0 {
			names[i] = rule
		}
	}
	return names
}
