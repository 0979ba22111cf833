package analysis

import (
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A checker runs the rules that apply to one file.
type checker struct {
	path     string
	settings rule.Settings
	language rule.Language
	*ruleTable
	queries []*Query
}

func newChecker(path string, lang *syntax.Language, opts *Options) *checker {
	return &checker{
		path: path, settings: opts.settings(), language: languages[lang.Name],
		ruleTable: ruleTableFor(lang, opts.Disabled), queries: queriesFor(lang, opts),
	}
}

// check analyses file. It reuses the results in previous that are still current.
func (c *checker) check(file *syntax.File, previous *Result) (*Result, error) {
	r := &Result{checker: c, file: file, globals: previous.globals}
	var from, to int
	var replaced []*pieceResult
	r.pieceResults, from, to, replaced = reuseResults(previous.pieceResults, file.Parts)

	// Any piece may look up what another exports, so all new pieces are prepared before a rule runs.
	facts := make(map[int]any, to-from)
	for i := from; i < to; i++ {
		if r.pieceResults[i] == nil {
			r.pieceResults[i] = &pieceResult{piece: file.Parts[i].Piece}
			facts[i], r.pieceResults[i].exports = c.prepare(file.Parts[i].Piece)
		}
	}
	var changed map[string]bool
	if !slices.Equal(exportsOf(replaced), exportsOf(r.pieceResults[from:to])) {
		r.globals = mergeBindings(exportsOf(r.pieceResults))
		changed = changedNames(previous.globals, r.globals)
	}

	context := &rule.Context{Path: c.path, Settings: &c.settings, File: file, Globals: r.globals}
	at := piecePosition{script: rule.HasShebang(file.Text), generated: isGenerated(c.path, file), eol: context.FileEOL()}
	limit := &reportLimit{context: context, checker: c}
	var runs []placesInRuns
	if !at.generated {
		runs = r.runQueries(previous)
	}
	for i, pr := range r.pieceResults {
		at.first = i == 0
		at.last = i == len(r.pieceResults)-1
		if runs != nil {
			at.runs = runs[i]
		}
		pieceFacts, isNew := facts[i]
		if !isNew && pr.isCurrent(at, changed) {
			continue
		}
		if !isNew {
			pieceFacts, _ = c.prepare(pr.piece)
		}
		r.pieceResults[i] = c.run(context.NewPass(i, pieceFacts), pr.exports, at, limit)
		if limit.isExceeded() {
			return nil, ErrTooManyFindings
		}
	}
	r.recordGap()
	r.assemble()
	if len(r.Findings) > text.MaxFindings {
		return nil, ErrTooManyFindings
	}
	return r, nil
}

func (c *checker) prepare(piece *syntax.Piece) (facts any, exports []rule.Binding) {
	if c.language.Prepare == nil {
		return nil, nil
	}
	return c.language.Prepare(piece)
}

// run runs all the rules on a piece, in one walk of its tree.
func (c *checker) run(pass *rule.Pass, exports []rule.Binding, at piecePosition, limit *reportLimit) *pieceResult {
	pr := &pieceResult{piece: pass.Piece, exports: exports, position: at}
	if c.language.Gap != nil {
		pr.loadGap = c.language.Gap(pass)
	}
	lines := text.NewMapper(pass.Text)
	pr.lineCount = lines.LineCount() - 1
	if at.generated {
		return pr
	}
	pass.Suppressions = readSuppressions(pass, lines)
	var running *rule.Rule
	pass.Report = func(found rule.Report) {
		if r := (report{Report: found, rule: running}); limit.keeps(pass, &r) {
			pr.reports = append(pr.reports, r)
		}
	}
	var failed []*rule.Rule
	runRule := func(r *rule.Rule, n syntax.Node) {
		if slices.Contains(failed, r) || limit.isExceeded() {
			return
		}
		running = r
		if err := pr.runRule(r, pass, n); err != nil {
			failed = append(failed, r)
			pr.warnings = append(pr.warnings, err.Error())
		}
	}
	for _, r := range c.perPiece {
		runRule(r, pass.Root())
	}
	pass.Root().Walk(func(n syntax.Node) bool {
		for _, r := range c.perNode.At(n) {
			runRule(r, n)
		}
		return true
	})
	for i, q := range c.queries {
		running = q.rule
		q.reportHits(pass, at.runs[q.query.Reach], i)
	}
	pr.finish(pass, lines)
	return pr
}

// runRule runs one rule on one node, and turns a panic into an error so that the other rules go on.
func (pr *pieceResult) runRule(r *rule.Rule, pass *rule.Pass, n syntax.Node) (err error) {
	before := len(pr.reports)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rule %s failed on %s: %v", r.ID, pass.Path, cause)
			pr.reports = pr.reports[:before]
		}
	}()
	r.Check(pass, n)
	return nil
}
