package analysis

import (
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A ruleTable says when each of the built-in rules is called. It is immutable.
type ruleTable struct {
	// perPiece holds the rules that are called once for a piece, and perNode the others by kind of node.
	perPiece []*rule.Rule
	perNode  syntax.Table[[]*rule.Rule]
}

// ruleTables holds the tables that have been made, by ruleTableKey. The files of a project share a few.
var ruleTables sync.Map

type ruleTableKey struct {
	lang     *syntax.Language
	disabled string
}

// ruleTableFor returns the table of a language's rules, less those whose IDs are in disabled.
func ruleTableFor(lang *syntax.Language, disabled []string) *ruleTable {
	key := ruleTableKey{lang, strings.Join(disabled, "\x00")}
	if known, ok := ruleTables.Load(key); ok {
		return known.(*ruleTable)
	}
	table := &ruleTable{}
	byKind := map[string][]*rule.Rule{}
	for _, r := range builtinRules() {
		if !slices.Contains(r.Languages, lang.Name) || slices.Contains(disabled, r.ID) {
			continue
		}
		if len(r.Kinds) == 0 {
			table.perPiece = append(table.perPiece, r)
		}
		for _, kind := range r.Kinds {
			byKind[kind] = append(byKind[kind], r)
		}
	}
	table.perNode = syntax.NewTable(lang, byKind)
	ruleTables.Store(key, table)
	return table
}
