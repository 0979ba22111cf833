package analysis

import (
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A checker runs the rules that apply to one file.
type checker struct {
	path     string
	settings rule.Settings
	language rule.Language
	perPiece []*rule.Rule
	perNode  syntax.Table[[]*rule.Rule]
}

func newChecker(path string, lang *syntax.Language, opts *Options) *checker {
	c := &checker{path: path, settings: opts.settings(), language: languages[lang.Name]}
	rules := append(builtinRules(), queryRules(lang, opts)...)
	byKind := map[string][]*rule.Rule{}
	for _, r := range rules {
		if !slices.Contains(r.Languages, lang.Name) || slices.Contains(opts.Disabled, r.ID) {
			continue
		}
		if len(r.Kinds) == 0 {
			c.perPiece = append(c.perPiece, r)
		}
		for _, kind := range r.Kinds {
			byKind[kind] = append(byKind[kind], r)
		}
	}
	c.perNode = syntax.NewTable(lang, byKind)
	return c
}

// check analyses file, reusing what still holds of previous.
func (c *checker) check(file *syntax.File, previous *Result) *Result {
	r := &Result{checker: c, file: file, globals: previous.globals}
	var from, to int
	var replaced []*unit
	r.units, from, to, replaced = matchUnits(previous.units, file.Parts)

	facts := map[int]any{}
	for i := from; i < to; i++ {
		if r.units[i] == nil {
			r.units[i] = &unit{piece: file.Parts[i].Piece}
			facts[i], r.units[i].exports = c.prepare(file.Parts[i].Piece)
		}
	}
	var rebound map[string]bool
	if !slices.Equal(exportsOf(replaced), exportsOf(r.units[from:to])) {
		r.globals = mergeBindings(exportsOf(r.units))
		rebound = changedNames(previous.globals, r.globals)
	}

	context := &rule.Context{Path: c.path, Settings: &c.settings, File: file, Globals: r.globals}
	script := rule.HasShebang(file.Text)
	for i, u := range r.units {
		at := place{first: i == 0, last: i == len(r.units)-1, script: script}
		pieceFacts, isNew := facts[i]
		if !isNew && u.holds(at, rebound) {
			continue
		}
		if !isNew {
			pieceFacts, _ = c.prepare(u.piece)
		}
		r.units[i] = c.run(context.NewPass(i, pieceFacts), u.exports, at)
	}
	r.noteGap()
	r.assemble()
	return r
}

func (c *checker) prepare(piece *syntax.Piece) (facts any, exports []rule.Binding) {
	if c.language.Prepare == nil {
		return nil, nil
	}
	return c.language.Prepare(piece)
}

// run makes the one walk of a piece that all rules share.
func (c *checker) run(pass *rule.Pass, exports []rule.Binding, at place) *unit {
	u := &unit{piece: pass.Piece, exports: exports, place: at}
	if c.language.Gap != nil {
		u.loadGap = c.language.Gap(pass)
	}
	var failed []*rule.Rule
	apply := func(r *rule.Rule, n syntax.Node) {
		if slices.Contains(failed, r) {
			return
		}
		if err := u.apply(r, pass, n); err != nil {
			failed = append(failed, r)
			u.warnings = append(u.warnings, err.Error())
		}
	}
	for _, r := range c.perPiece {
		apply(r, pass.Root())
	}
	pass.Root().Walk(func(n syntax.Node) bool {
		for _, r := range c.perNode.At(n) {
			apply(r, n)
		}
		return true
	})
	u.finish(pass)
	return u
}

// apply runs one rule on one node. A panic costs that rule's findings in this piece, and no more.
func (u *unit) apply(r *rule.Rule, pass *rule.Pass, n syntax.Node) (err error) {
	outcome := pass.Outcome()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rule %s failed on %s: %v", r.ID, pass.Path, cause)
		}
		outcome.Reports = outcome.Reports[:0]
	}()
	r.Check(pass, n)
	for _, found := range outcome.Reports {
		u.reports = append(u.reports, report{Report: found, rule: r})
	}
	return nil
}
