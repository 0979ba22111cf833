package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A queryRun is what the queries of one [syntax.Reach] found in some neighbouring pieces, which is most often just one.
// Its offsets count from the first of those, so later results can share it when they have moved.
type queryRun struct {
	pieces []*syntax.Piece
	text   string
	lines  func() *text.Mapper
	// outcomes has an element for each of the checker's queries. Those of another reach are empty.
	outcomes []queryOutcome
}

// A queryOutcome is the result of one query in one run.
type queryOutcome struct {
	hits  []queryHit // in order
	steps int        // that it took, towards the limit for a file
}

// A queryHit is a match and the span that it reports.
type queryHit struct {
	syntax.Span
	match syntax.Match
}

// A placeInRun says that a piece begins at an offset in a run.
type placeInRun struct {
	run    *queryRun
	offset int
}

// placesInRuns holds a piece's place for each reach that some query has.
type placesInRuns [syntax.Reaches]placeInRun

// queriesFor returns the team's rules for a language.
func queriesFor(lang *syntax.Language, opts *Options) []*Query {
	return slices.DeleteFunc(slices.Clone(opts.Queries), func(q *Query) bool {
		return q.doc.Languages[0] != lang.Name || slices.Contains(opts.Disabled, q.doc.ID)
	})
}

// runQueries returns the places of each of the file's pieces, or nil if there are no queries. It reuses the runs of previous.
// A query that is cut off has no hits in any piece, because some of them would be taken for all of them.
func (r *Result) runQueries(previous *Result) []placesInRuns {
	if len(r.checker.queries) == 0 {
		return nil
	}
	runner := newQueryRunner(r)
	if !previous.hasCutOffQuery && previous.file != nil {
		runner.runAll(r.pieceResults)
		if !runner.hasFailed() {
			return runner.places
		}
		// The old runs are shared with previous, so the hits cannot be taken out of them.
		runner = newQueryRunner(r)
	}
	runner.runAll(nil)
	for i, err := range runner.failures {
		if err != nil {
			q := runner.queries[i]
			r.hasCutOffQuery = true
			r.Warnings = append(r.Warnings, fmt.Sprintf("rule %s was cut off on %s: %v", q.doc.ID, r.checker.path, err))
			for _, places := range runner.places {
				places[q.query.Reach].run.outcomes[i].hits = nil
			}
		}
	}
	return runner.places
}

// A queryRunner runs the team's queries on one file.
type queryRunner struct {
	file    *syntax.File
	queries []*Query
	// stepsLeft and failures have an element for each query.
	stepsLeft []int
	failures  []error
	// places has an element for each part of the file.
	places []placesInRuns
}

func newQueryRunner(r *Result) *queryRunner {
	queries := r.checker.queries
	return &queryRunner{
		file: r.file, queries: queries, places: make([]placesInRuns, len(r.file.Parts)),
		stepsLeft: slices.Repeat([]int{r.file.QuerySteps()}, len(queries)), failures: make([]error, len(queries)),
	}
}

func (q *queryRunner) hasFailed() bool {
	return slices.ContainsFunc(q.failures, func(err error) bool { return err != nil })
}

// runAll fills in the places. If old is not nil it has a result for each part, whose runs are reused where they still fit.
func (q *queryRunner) runAll(old []*pieceResult) {
	for reach := range syntax.Reach(syntax.Reaches) {
		if !slices.ContainsFunc(q.queries, func(query *Query) bool { return query.query.Reach == reach }) {
			continue
		}
		for first := 0; first < len(q.file.Parts); {
			parts := q.file.PartsToQuery(first, reach)
			var run *queryRun
			if old != nil {
				run = old[first].position.runs[reach].run
			}
			if !q.fits(run, parts) {
				run = q.run(parts, reach)
			}
			for i, outcome := range run.outcomes {
				q.stepsLeft[i] -= outcome.steps
			}
			for i, part := range parts {
				q.places[first+i][reach] = placeInRun{run, part.Offset - parts[0].Offset}
			}
			first += len(parts)
		}
	}
}

// fits reports whether an old run is what a new one on parts would be.
func (q *queryRunner) fits(run *queryRun, parts []syntax.Part) bool {
	if run == nil {
		return false
	}
	for i, outcome := range run.outcomes {
		if outcome.steps > q.stepsLeft[i] {
			return false
		}
	}
	return slices.EqualFunc(run.pieces, parts, func(piece *syntax.Piece, part syntax.Part) bool { return piece == part.Piece })
}

// run runs the queries of one reach on some parts. They share one tree.
func (q *queryRunner) run(parts []syntax.Part, reach syntax.Reach) *queryRun {
	tree := q.file.Tree(parts)
	defer tree.Close()
	run := &queryRun{text: tree.Text, outcomes: make([]queryOutcome, len(q.queries))}
	run.lines = sync.OnceValue(func() *text.Mapper { return text.NewMapper(run.text) })
	for _, part := range parts {
		run.pieces = append(run.pieces, part.Piece)
	}
	for i, query := range q.queries {
		if query.query.Reach != reach || q.failures[i] != nil {
			continue
		}
		matches, steps, err := tree.Matches(query.query, q.stepsLeft[i])
		q.failures[i] = err
		run.outcomes[i] = queryOutcome{query.hits(matches), steps}
	}
	return run
}

// hits returns the matches with their spans, in order.
func (q *Query) hits(matches []syntax.Match) []queryHit {
	hits := make([]queryHit, len(matches))
	for i, m := range matches {
		hits[i] = queryHit{q.span(m), m}
	}
	slices.SortStableFunc(hits, func(a, b queryHit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	// One node can match in several ways, and is still one finding.
	return slices.CompactFunc(hits, func(a, b queryHit) bool { return a.Span == b.Span })
}
