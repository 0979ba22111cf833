// Package fix turns plans into changes of files. It writes nothing.
//
// [Plans] applies plans that were chosen by name, all or none. [File] and [All] apply
// whatever is decided, in rounds, since one fix can uncover another. Each result goes
// through the patch applier, so a fix is held to the same promise as any patch.
//
// In a file that has linters or formatters, all three hand their plans to a job. That
// also makes the fixes that the plans make necessary, and formats the result.
package fix

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// Options adjust how plans are applied. The zero value is ready to use.
type Options struct {
	// Separately finishes and formats each plan before the next is begun, so that each of
	// [Result.Steps] is whole. That runs the linters more often.
	Separately bool
	// Progress, if not nil, counts the files.
	Progress parallel.Progress

	// only limits the plans that are chosen, for [Result.Only].
	only planSet
}

// A Result is what some plans make of some files.
type Result struct {
	// Changes has one entry for each file that differs.
	Changes []patch.Change
	// Plans are in the order in which they were applied.
	Plans []*packs.Plan
	// Notices say what was left out, and why.
	Notices []string
	// NewFindings tell of the findings that the plans brought about, and that are not fixed.
	NewFindings []string
	// FollowUps counts the findings that the plans brought about, and that were fixed with them.
	FollowUps int
	// Unchecked names the linters that have not seen the changes, because they read only saved files.
	Unchecked []string

	rounds []round
	// finished holds, by path, the files that jobs have changed, with their linters' findings.
	finished map[string]*scan.File
	// failure says why a file's change could not be built.
	failure error
	// redo works the result out again with fewer plans.
	redo func(context.Context, planSet) (*Result, error)
}

// A round is plans that were made for the same texts, and applied together.
type round struct {
	texts map[string]string // by path, from before the round
	plans []*packs.Plan
}

func (r *Result) addRound(applied round) {
	r.rounds = append(r.rounds, applied)
	r.Plans = append(r.Plans, applied.plans...)
}

// addRemarks takes in all that another result says besides its plans and its changes.
func (r *Result) addRemarks(other *Result) {
	r.Notices = append(r.Notices, other.Notices...)
	r.NewFindings = append(r.NewFindings, other.NewFindings...)
	r.FollowUps += other.FollowUps
	if r.finished == nil {
		r.finished = map[string]*scan.File{}
	}
	maps.Copy(r.finished, other.finished)
	for _, name := range other.Unchecked {
		if !slices.Contains(r.Unchecked, name) {
			r.Unchecked = append(r.Unchecked, name)
		}
	}
}

// Warnings returns all that a user should know besides the changes.
func (r *Result) Warnings() []string {
	warnings := slices.Concat(r.Notices, r.NewFindings)
	if len(r.Unchecked) > 0 {
		names := strings.Join(r.Unchecked, " or ")
		warnings = append(warnings, "the result is not checked by "+names+", which can read only saved files; analyse it again for new findings")
	}
	return warnings
}

// Steps yields each plan with the changes that it alone makes, after those before it,
// so that each can be a commit. The last step in a file ends at the text in Changes.
func (r *Result) Steps() iter.Seq2[*packs.Plan, []patch.Change] {
	return func(yield func(*packs.Plan, []patch.Change) bool) {
		for _, round := range r.rounds {
			// A plan's offsets are those of the text before the round. So each step
			// applies all of the round's edits so far to that text.
			editsSoFar := map[string][]text.Edit{}
			current := maps.Clone(round.texts)
			for _, plan := range round.plans {
				var changes []patch.Change
				for _, file := range plan.Files {
					editsSoFar[file.Path], _ = text.Merge(append(editsSoFar[file.Path], file.Edits...))
					after := text.Apply(round.texts[file.Path], editsSoFar[file.Path])
					if after != current[file.Path] {
						changes = append(changes, patch.Change{Path: file.Path, Before: current[file.Path], After: after})
					}
					current[file.Path] = after
				}
				if !yield(plan, changes) {
					return
				}
			}
		}
	}
}
