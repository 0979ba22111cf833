package policy

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// sections returns the keys at the top of a policy. docs/policy.schema.json must agree.
func (r *reader) sections() keyReaders {
	return keyReaders{
		"scoring":      r.readScoring,
		"modes":        r.readModes,
		"fixes":        func(v value) { v.readTable(r.fixKeys()) },
		"packs":        r.readPacks,
		"suppressions": func(v value) { v.readTable(r.suppressionKeys()) },
		"gates":        func(v value) { v.readTable(r.gateKeys()) },
		"constraints":  func(v value) { v.readTable(r.constraintKeys()) },
		"languages":    r.readLanguages,
		"anchors":      r.readAnchors,
		"severity":     r.readSeverities,
		"formatters":   r.readFormatters,
		"checks":       r.readChecks,
		"scope":        r.readScope,
		// reader.readSections has read these two already.
		"rules":   func(value) {},
		"linters": func(value) {},
	}
}

// sectionOf returns the section that a misplaced key belongs in, or "".
func (r *reader) sectionOf(key string) string {
	for section, known := range map[string]keyReaders{
		"scoring": r.scoringKeys(), "fixes": r.fixKeys(), "packs": r.packKeys(&packSettings{}),
		"gates": r.gateKeys(), "constraints": r.constraintKeys(), "scope": r.scopeKeys(),
	} {
		if known[key] != nil {
			return section
		}
	}
	return ""
}

func (r *reader) scoringKeys() keyReaders {
	o := &r.policy.Packs
	return keyReaders{
		"alpha":             numberInto(&o.Alpha, 0, 1),
		"beta":              numberInto(&o.Beta, 0, 1),
		"gamma":             numberInto(&o.Gamma, 0, 1),
		"auto_threshold":    numberInto(&o.AutoThreshold, 0, 1),
		"suggest_threshold": numberInto(&o.SuggestThreshold, 0, 1),
		"auto_safety":       choiceInto(&o.AutoSafety, analysis.Safe, analysis.Guarded),
		"never_auto":        func(v value) { o.NeverAuto = v.asRuleNames(value.resolveRuleName) },
	}
}

func (r *reader) readScoring(v value) {
	v.readTable(r.scoringKeys())
	// It is an error only if the file itself gives a valid suggest_threshold above auto_threshold.
	// If it lowers auto_threshold alone, the default suggest_threshold is lowered with it.
	suggest := v.child("suggest_threshold")
	isGiven := suggest.number() == r.policy.Packs.SuggestThreshold
	if isGiven && r.policy.Packs.SuggestThreshold > r.policy.Packs.AutoThreshold {
		suggest.fail("%s must be from 0 to auto_threshold (%v), not %v", suggest.name, r.policy.Packs.AutoThreshold, suggest.raw)
	}
	r.policy.Packs.SuggestThreshold = min(r.policy.Packs.SuggestThreshold, r.policy.Packs.AutoThreshold)
}

func (r *reader) readModes(v value) {
	r.policy.Packs.Modes = map[string]packs.Mode{}
	v.readByRule(func(entry value, name string, rules []string) {
		var mode packs.Mode
		choiceInto(&mode, packs.AutoFix, packs.Always, packs.DetectOnly, packs.Off)(entry)
		if name == "*" {
			// It is not expanded, because "auto-fix" here leaves the whitespace rules at "always".
			rules = []string{name}
		}
		for _, rule := range rules {
			r.policy.Packs.Modes[rule] = mode
		}
	})
}

func (r *reader) readSeverities(v value) {
	if !v.isTable() {
		v.warnAtKey(`%q is ignored, as it is not a table; under [severity], write lines such as "PY-S101" = "low"`, v.name)
		return
	}
	byRule := map[string]analysis.Severity{}
	v.readByRule(func(entry value, _ string, rules []string) {
		if len(rules) == 0 {
			return
		}
		var severity analysis.Severity
		severityInto(&severity)(entry)
		if severity == "" {
			return
		}
		for _, rule := range rules {
			byRule[rule] = severity
		}
	})
	r.policy.Packs.Severities = byRule
	for i, rule := range r.policy.Rules {
		r.policy.Rules[i].Severity = r.policy.SeverityOf(rule.ID, rule.Severity)
	}
}

func (r *reader) scopeKeys() keyReaders {
	return keyReaders{"new_since": stringInto(&r.policy.NewSince)}
}

func (r *reader) readScope(v value) {
	if !v.isTable() {
		v.warnAtKey(`%q is ignored, as it is not a table; under [scope], write new_since = "origin/main"`, v.name)
		return
	}
	v.readTable(r.scopeKeys())
}

func (r *reader) fixKeys() keyReaders {
	return keyReaders{"http_timeout": numberInto(&r.policy.analysis.HTTPTimeout, 0.001, 86400)}
}

func (r *reader) gateKeys() keyReaders {
	return keyReaders{
		"max_complexity":     countInto(&r.policy.analysis.MaxComplexity),
		"max_parameters":     countInto(&r.policy.analysis.MaxParameters),
		"max_nesting":        countInto(&r.policy.analysis.MaxNesting),
		"max_function_lines": countInto(&r.policy.analysis.MaxFunctionLines),
	}
}

func (r *reader) suppressionKeys() keyReaders {
	return keyReaders{
		"paths":           func(v value) { r.policy.suppressed = v.asPatterns() },
		"check_test_data": func(v value) { r.policy.checkedTestData = v.asPatterns() },
		"rules":           r.readRuleSuppressions,
	}
}

func (r *reader) readRuleSuppressions(v value) {
	byRule := map[string]Patterns{}
	for _, entry := range v.asTable() {
		paths := entry.asPatterns()
		for _, rule := range entry.resolveRuleName(entry.key) {
			byRule[rule] = Patterns{dir: r.policy.dir, list: append(byRule[rule].list, paths.list...)}
		}
	}
	r.policy.suppressedByRule = byRule
}

func (r *reader) constraintKeys() keyReaders {
	c := &r.policy.Constraints
	return keyReaders{
		"do_not_touch": func(v value) {
			c.protected = v.asPatterns()
			c.DoNotTouch = c.protected.fromRoot()
		},
		"max_files_changed": countInto(&c.MaxFilesChanged),
		"no_new_deps":       boolInto(&c.NoNewDeps),
		"paradigm":          stringInto(&c.Paradigm),
	}
}

func (r *reader) readLanguages(v value) {
	var names []string
	for _, language := range syntax.Languages() {
		names = append(names, language.Name)
	}
	for _, entry := range v.asTable() {
		on := true
		boolInto(&on)(entry)
		if !slices.Contains(names, entry.key) {
			entry.warnAtKey("unknown language %q is ignored; the nearest is %q", entry.key, text.Nearest(entry.key, names))
		} else if !on {
			r.policy.languagesOff = append(r.policy.languagesOff, entry.key)
		}
	}
}
