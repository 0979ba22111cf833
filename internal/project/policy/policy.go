// Package policy reads and checks a project's policy: policy.toml, or the
// [tool.fixpack] table of pyproject.toml. It is given the text, and does not touch the disk.
package policy

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/rulename"
	"github.com/fixpack/fixpack/packs"
)

// The files that can hold a policy, the preferred one first.
const (
	FileName  = "policy.toml"
	Pyproject = "pyproject.toml"
)

// A Policy is a project's settings. It must not be changed once it is parsed.
// It names fixpack's own rules by their full IDs, even where the file gave a prefix.
// Linters' rules keep the names that the file gave, which [packs.Matches] reads.
//
// The methods that take rel want a file's path from the root, with slashes.
type Policy struct {
	// Path is the file that it came from, or "" for the default.
	Path string
	// Hash is a digest of the settings. Comments, the order of keys and line ends do not affect it.
	Hash string
	// Rules are the built-in rules and then the project's own.
	Rules []analysis.Rule
	// Packs holds the settings of [scoring], [modes], [severity] and [packs].
	Packs packs.Options
	// Constraints holds the settings of [constraints].
	Constraints Constraints
	// Lexicon gives, for a word of a request, the words that the code uses for it.
	Lexicon map[string][]string
	// Reranker is the command that chooses among the best anchors, or nil.
	Reranker *Reranker
	// Linters are the linters that are switched on, in the file's order.
	Linters []*Linter
	// Formatters are the entries of [[formatters]], in the file's order.
	Formatters []*Formatter
	// Checks are the entries of [[checks]], in the file's order.
	Checks []*Check
	// NewSince is the git revision of scope.new_since, or "". Findings that its merge base had are old.
	NewSince string

	text             string    // what the file held
	dir              string    // the folder at which path patterns start
	declared         []*Linter // every table under [linters], whether or not it is switched on
	imported         []string  // the linters that are known only from an imported report
	packsOff         bool      // packs.enabled is false
	analysis         analysis.Options
	languagesOff     []string
	suppressed       Patterns            // suppressions.paths
	suppressedByRule map[string]Patterns // suppressions.rules
	checkedTestData  Patterns            // suppressions.check_test_data
}

// Constraints limit what may be written. The zero value forbids nothing.
type Constraints struct {
	// DoNotTouch holds the patterns of the files that may not be written, rewritten
	// to start at the root. They are for display; [Constraints.Protects] does the matching.
	DoNotTouch []string
	// MaxFilesChanged is the most files that one write may change, or 0 for no limit.
	MaxFilesChanged int
	// NoNewDeps forbids adding a dependency to a manifest such as package.json.
	NoNewDeps bool
	// Paradigm is text that the Fix Packet passes on to an agent. It is not enforced.
	Paradigm string

	protected Patterns // do_not_touch
}

// Protects returns the pattern of do_not_touch that covers the file at rel, if one does.
func (c Constraints) Protects(rel string) (pattern string, ok bool) { return c.protected.match(rel) }

// IgnoreCase makes do_not_touch cover a path in any letter case. On a disk that
// ignores case, a new GEN/a.py would otherwise get past gen/**, and be that very file.
func (c *Constraints) IgnoreCase() { c.protected.ignoresCase = true }

// Default returns the policy of a project that has none.
func Default() *Policy {
	return &Policy{Hash: hashOf(map[string]any{}), Rules: analysis.Rules(), Packs: packs.DefaultOptions()}
}

// Analysis returns the options for analysing the file at rel. The caller has to
// fill in the file's language and import order.
func (p *Policy) Analysis(rel string) analysis.Options {
	opts := p.analysis
	opts.Disabled = p.SuppressedRules(rel)
	for i := range p.Rules {
		if id := p.Rules[i].ID; p.Packs.Mode(id) == packs.Off {
			opts.Disabled = append(opts.Disabled, id)
		}
	}
	return opts
}

// SuppressedRules returns the sorted names of the rules that suppressions.rules turns off for the file at rel.
// Only they make [Policy.Analysis] differ from one file to another.
func (p *Policy) SuppressedRules(rel string) (names []string) {
	for name, patterns := range p.suppressedByRule {
		if _, suppressed := patterns.match(rel); suppressed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Suppresses reports whether no rule is to run on the file at rel.
func (p *Policy) Suppresses(rel string) bool {
	return p.suppressed.Covers(rel)
}

// ChecksTestData reports whether the file at rel is to be analysed although it is test data.
func (p *Policy) ChecksTestData(rel string) bool {
	return p.checkedTestData.Covers(rel)
}

// ChecksSomeTestData reports whether [Policy.ChecksTestData] can be true of any file.
func (p *Policy) ChecksSomeTestData() bool { return len(p.checkedTestData.list) > 0 }

// ChecksLanguage reports whether files in a language are analysed.
func (p *Policy) ChecksLanguage(name string) bool { return !slices.Contains(p.languagesOff, name) }

// RulesNamed returns the rules that name stands for, ignoring case. It tries
// three readings, and takes the first that matches any rule: a full ID; an ID up
// to one of its hyphens, such as "PY-S101"; any prefix, such as "PY-S3".
func (p *Policy) RulesNamed(name string) []analysis.Rule {
	if name == "" {
		return nil
	}
	name = strings.ToUpper(name)
	for _, matches := range []func(id string) bool{
		func(id string) bool { return id == name },
		func(id string) bool { return strings.HasPrefix(id, name+"-") },
		func(id string) bool { return strings.HasPrefix(id, name) },
	} {
		rules := slices.DeleteFunc(slices.Clone(p.Rules), func(r analysis.Rule) bool { return !matches(strings.ToUpper(r.ID)) })
		if len(rules) > 0 {
			return rules
		}
	}
	return nil
}

// NearestRule returns the ID of the rule that a mistyped name most likely means.
func (p *Policy) NearestRule(name string) string { return rulename.Nearest(name, idsOf(p.Rules)) }
