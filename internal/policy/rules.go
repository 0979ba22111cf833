package policy

import (
	"errors"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

func ruleKeys(rule *analysis.QueryRule) keys {
	return keys{
		"id":       textInto(&rule.ID),
		"language": textInto(&rule.Language),
		"query":    textInto(&rule.Query),
		"message":  textInto(&rule.Message),
		"severity": choiceInto(&rule.Severity, analysis.Info, analysis.Low, analysis.Medium, analysis.High, analysis.Critical),
		"safety":   choiceInto(&rule.Safety, analysis.Safe, analysis.Guarded, analysis.Review),
		"replacement": func(v value) {
			if s, ok := v.text(); ok {
				rule.Replacement = &s
			}
		},
	}
}

// readRules compiles the project's own rules.
func (r *reader) readRules(v value) {
	for _, item := range v.list("a list of tables, each written [[rules]]") {
		var rule analysis.QueryRule
		before := len(r.problems)
		item.table(ruleKeys(&rule))
		if item.require("id", "language", "query", "message") && ErrorOf(r.problems[before:]) == nil && r.compile(item, rule) {
			continue
		}
		// Where a broken rule is named, it is not to be called unknown as well.
		r.Rules = append(r.Rules, analysis.Rule{ID: rule.ID})
	}
}

func (r *reader) compile(item value, rule analysis.QueryRule) bool {
	query, err := analysis.CompileQuery(rule)
	if fault, ok := errors.AsType[*analysis.QueryError](err); ok {
		r.report(item.child(fault.Field).lineWithin(fault.Line), false, "rule "+rule.ID+": "+fault.Message)
		return false
	}
	if slices.ContainsFunc(r.Rules, func(other analysis.Rule) bool { return strings.EqualFold(other.ID, rule.ID) }) {
		item.child("id").fail("there is already a rule %q; give each its own id", rule.ID)
		return false
	}
	r.analysis.Queries, r.Rules = append(r.analysis.Queries, query), append(r.Rules, query.Rule())
	return true
}

// lineWithin returns the span of a line, from 1, of a string's text.
func (v value) lineWithin(line int) span {
	lines, at := v.reader.lines, v.place.value
	first, last := lines.Line(at.start), lines.Line(at.end)
	if first == last {
		return at
	}
	// TOML drops a line end that follows the opening quotes.
	if lines.LineEnd(first) == at.start+len(`"""`) {
		first++
	}
	line = min(first+line-1, last)
	return span{max(at.start, lines.LineStart(line)), min(at.end, lines.LineEnd(line))}
}

// ruleList reads a list of rule names as full IDs, each once.
func (v value) ruleList() []string {
	var ids []string
	for _, item := range v.list(`a list of rules, such as ["PY-S101"]`) {
		name, ok := item.text()
		if !ok {
			continue
		}
		for _, id := range item.rulesNamed(name) {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// rulesNamed returns the IDs that name, which is v or its key, stands for. It warns if there is none.
func (v value) rulesNamed(name string) []string {
	rules := v.reader.Rules
	if name != "*" {
		rules = v.reader.RulesNamed(name)
	}
	if len(rules) == 0 {
		v.warnAtKey("unknown rule %q is ignored; the nearest is %q", name, v.reader.NearestRule(name))
	}
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}

// NearestRule returns the ID of the rule that name was most likely meant for.
func (p *Policy) NearestRule(name string) string {
	var spellings []string
	ids := map[string]string{}
	for _, rule := range p.Rules {
		parts := strings.SplitN(rule.ID, "-", 3)
		for _, spelling := range []string{rule.ID, strings.Join(parts[:min(2, len(parts))], "-"), parts[len(parts)-1]} {
			if ids[spelling] == "" {
				spellings, ids[spelling] = append(spellings, spelling), rule.ID
			}
		}
	}
	return ids[text.Nearest(name, spellings)]
}
