package packs

import (
	"math"
	"slices"

	"github.com/fixpack/fixpack/analysis"
)

// A Decision says when a fix is applied.
type Decision string

// The decisions.
const (
	Auto    Decision = "AUTO"    // on save, unasked
	Suggest Decision = "SUGGEST" // when asked
	Skip    Decision = "SKIP"    // not proposed, though a single fix can still be chosen
)

// Reaches reports whether d goes at least as far as least, in the order Skip, Suggest, Auto.
func (d Decision) Reaches(least Decision) bool {
	return d == least || d == Auto || least == Skip
}

// A Cause is what settled a decision.
type Cause string

// The causes. All but the first two are caps, which only ever lower a decision.
const (
	ByScore     Cause = "score"
	ByMode      Cause = "mode"
	BySafety    Cause = "safety"
	ByNeverAuto Cause = "never-auto"
	ByNoFix     Cause = "no-fix"
	ByOverlap   Cause = "overlap"
	ByProject   Cause = "project"
	BySkiplist  Cause = "skiplist"
)

// A Verdict is a score and what came of it.
type Verdict struct {
	// RStar is rounded to four decimals.
	RStar    float64
	Decision Decision
	By       Cause
}

func weight(severity analysis.Severity) float64 {
	switch severity {
	case analysis.Critical:
		return 1
	case analysis.High:
		return 0.75
	case analysis.Medium:
		return 0.5
	case analysis.Low:
		return 0.25
	}
	return 0.1
}

// terms are the figures that R* is made of.
type terms struct {
	severity             analysis.Severity
	complexity, cohesion float64
}

func (e *Entry) terms() terms { return terms{severity: e.Severity, complexity: e.Complexity} }

func (p *Pack) terms() terms {
	t := terms{severity: analysis.Info, cohesion: p.Cohesion}
	for _, e := range p.Members {
		if weight(e.Severity) > weight(t.severity) {
			t.severity = e.Severity
		}
		t.complexity = max(t.complexity, e.Complexity)
	}
	return t
}

func (o *Options) sum(t terms) float64 {
	// The conversions forbid fused multiply-add, which would round differently on some processors.
	sum := float64(o.Alpha*weight(t.severity)) + float64(o.Beta*t.complexity) + float64(o.Gamma*t.cohesion)
	return math.Round(sum*1e4) / 1e4
}

func (o *Options) score(t terms) Verdict {
	v := Verdict{RStar: min(1, o.sum(t)), Decision: Skip, By: ByScore}
	switch {
	case v.RStar >= o.AutoThreshold:
		v.Decision = Auto
	case v.RStar >= o.SuggestThreshold:
		v.Decision = Suggest
	}
	return v
}

// capped lowers AUTO to SUGGEST if there is a cause to.
func (v Verdict) capped(cause Cause) Verdict {
	if cause != "" && v.Decision == Auto {
		v.Decision, v.By = Suggest, cause
	}
	return v
}

// restraint returns what keeps the finding's fix from being applied unasked, or "".
func (e *Entry) restraint() Cause {
	switch {
	case e.setting.mode == DetectOnly:
		return ByMode
	case e.Fix == nil:
		return ByNoFix
	case e.Fix.Safety != analysis.Safe && (e.Fix.Safety != analysis.Guarded || e.set.opts.AutoSafety == analysis.Safe):
		return BySafety
	case e.setting.neverAuto:
		return ByNeverAuto
	}
	return ""
}

func (e *Entry) judge() Verdict {
	opts := &e.set.opts
	v := opts.score(e.terms())
	switch {
	case e.setting.mode == Off:
		v.Decision, v.By = Skip, ByMode
	case len(opts.Skipped) > 0 && opts.Skipped[e.planID()]:
		v.Decision, v.By = Skip, BySkiplist
	case e.setting.mode == Always:
		v.Decision, v.By = Auto, ByMode
	}
	return v.capped(e.restraint())
}

// judge decides on the pack, of whose members those in fixed add edits.
func (p *Pack) judge(opts *Options, fixed []*Entry) Verdict {
	v := opts.score(p.terms())
	switch {
	case opts.Skipped[p.ID]:
		v.Decision, v.By = Skip, BySkiplist
	case len(fixed) == 0 && !slices.ContainsFunc(p.Members, func(e *Entry) bool { return e.setting.mode != DetectOnly }):
		v = v.capped(ByMode)
	case len(fixed) == 0:
		v = v.capped(ByNoFix)
	case !slices.ContainsFunc(fixed, func(e *Entry) bool { return e.setting.mode != Always }):
		v.Decision, v.By = Auto, ByMode
	case p.Overlap:
		v = v.capped(ByOverlap)
	}
	for _, e := range fixed {
		v = v.capped(e.restraint())
	}
	if p.Recipe.Context == Project {
		v = v.capped(ByProject)
	}
	return v
}
