package patch

import (
	"fmt"
	"iter"
	"slices"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/place"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// A Place is one of those that an ambiguous hunk fits. Its lines count from 1.
type Place struct {
	// Line is where the hunk's first old line would be.
	Line int `json:"line"`
	// Length is the number of its old lines. The places of a compact block can differ in this alone.
	Length int `json:"length"`
	// ChangedLine is the first line that it would change or, for an insertion, the line beside it.
	ChangedLine int `json:"changed_line"`
	// Scope is the enclosing definition, such as "User.validate".
	Scope string `json:"scope"`
}

// Places returns all places of a hunk that is refused as [Ambiguous], in the file's order, and
// none for any other hunk. index is the hunk's among those that [Check] returns.
func Places(patch string, index int, read func(path string) (string, error), opts Options) ([]Place, error) {
	p, err := newPinner(patch, index, read, opts)
	if p == nil {
		return nil, err
	}
	return p.places(), nil
}

// PinTo returns patch with one ambiguous hunk rewritten so that it lands at one of its [Places], in any format.
// The hunk gets markers if some select the place, and otherwise more context or, failing that, a line number.
// The result has been applied in memory: it makes that change, and decides no other hunk's place by accident.
// If there is no such rewriting, the error is an [*Error] that says why.
func PinTo(patch string, index int, at Place, read func(path string) (string, error), opts Options) (string, error) {
	p, err := newPinner(patch, index, read, opts)
	if err != nil {
		return "", err
	}
	if p == nil || !slices.Contains(p.places(), at) {
		return "", &Error{Code: NotFound, Message: fmt.Sprintf("line %d is not one of the places of an ambiguous hunk", at.Line)}
	}
	target := source.Range{Start: at.Line - 1, End: at.Line - 1 + at.Length}
	// What would happen if the hunk fitted only there is the standard for each rewriting.
	wanted, err := p.try(patch, &forcedHunk{number: p.ambiguous.number, place: target, text: p.ambiguous.placer.File.Body})
	if err != nil {
		return "", err
	}
	if err := p.refusalAtPlace(wanted); err != nil {
		return "", err
	}
	for rewritten := range p.rewritings(wanted, target) {
		got, err := p.try(rewritten, nil)
		if err != nil {
			return "", err
		}
		if got.agreesWith(wanted, p.ambiguous.number) {
			return rewritten, nil
		}
	}
	path, line := p.ambiguous.placer.File.Path, p.ambiguous.Hunk.PatchLine
	return "", &Error{Code: Ambiguous, File: path, PatchLine: line, Message: locate(path, line) + fmt.Sprintf(
		"the lines that would tell line %d from the hunk's other places are needed by another hunk: pin that one first, or make them one hunk", at.ChangedLine)}
}

// An outcome is what became of one hunk in a transaction.
type outcome struct {
	*place.Placement
	placer *place.Placer
	// number counts the patch's hunks from 0. Unlike its line, it stays when a hunk above is rewritten.
	number int
}

// A forcedHunk is one that a transaction puts at a given place.
type forcedHunk struct {
	number int
	place  source.Range
	// text is the file's, when the hunk's turn comes.
	text string
}

// applies reports whether pl, which is of the hunk with that number, is to be forced. The same hunk may also be
// tried on another file or on an earlier text, or be read in another way that fits nowhere.
func (h *forcedHunk) applies(number int, f *file, pl *place.Placement) bool {
	return number == h.number && f.placer.File.Body == h.text && (pl.Refusal == nil || pl.Refusal.Code == string(Ambiguous))
}

// A trace holds what a transaction did with each hunk, for a pinner.
type trace struct {
	forced *forcedHunk
	// numbers and sections give each hunk's number and section.
	numbers  map[*hunk.Hunk]int
	sections map[*hunk.Hunk]*parse.Section
	outcomes []outcome
}

func (tr *trace) begin(sections []*parse.Section) {
	tr.numbers = map[*hunk.Hunk]int{}
	tr.sections = map[*hunk.Hunk]*parse.Section{}
	number := 0
	for _, s := range sections {
		for _, h := range s.Hunks {
			// A fallback is another reading of its section's only hunk.
			for _, reading := range []*hunk.Hunk{h, s.Fallback} {
				tr.numbers[reading] = number
				tr.sections[reading] = s
			}
			number++
		}
	}
}

// outcomeOf returns the outcome of the hunk with that number. Its Placement is nil if the hunk was never placed.
func (tr *trace) outcomeOf(number int) outcome {
	if i := slices.IndexFunc(tr.outcomes, func(o outcome) bool { return o.number == number }); i >= 0 {
		return tr.outcomes[i]
	}
	return outcome{}
}

// agreesWith reports whether t leaves the same texts as wanted, with the pinned hunk placed and all others as they are there.
func (t *transaction) agreesWith(wanted *transaction, pinned int) bool {
	sameOutcome := func(a outcome) bool {
		b := wanted.outcomeOf(a.number)
		switch {
		case b.Placement == nil || (a.Refusal == nil) != (b.Refusal == nil):
			return false
		case a.Refusal != nil:
			return a.Refusal.Code == b.Refusal.Code && slices.Equal(a.Places(), b.Places())
		}
		return a.number == pinned || a.At == b.At
	}
	isDifferent := func(o outcome) bool { return !sameOutcome(o) }
	sameText := func(a, b Change) bool { return a.Path == b.Path && a.After == b.After }
	return len(t.hunks) == len(wanted.hunks) && len(t.outcomes) == len(wanted.outcomes) &&
		!slices.ContainsFunc(t.outcomes, isDifferent) && slices.EqualFunc(t.changes(), wanted.changes(), sameText)
}

// A pinner rewrites one ambiguous hunk of a patch.
type pinner struct {
	patch string
	read  func(path string) (string, error)
	opts  Options
	// unpinned is what becomes of the patch as it is, and ambiguous is the hunk's part of that.
	unpinned  *trace
	ambiguous outcome
}

// newPinner returns nil if the hunk at index has no places to choose from.
func newPinner(patch string, index int, read func(path string) (string, error), opts Options) (*pinner, error) {
	opts.AllowBroken = true // whether the result parses is no matter of its place
	p := &pinner{patch: patch, read: read, opts: opts}
	t, err := p.try(patch, nil)
	if err != nil || index < 0 || index >= len(t.hunks) {
		return nil, err
	}
	// Compact blocks may share a line of the patch.
	h := t.hunks[index]
	earlier := slices.DeleteFunc(slices.Clone(t.hunks[:index]), func(other Hunk) bool { return other.PatchLine != h.PatchLine || other.File != h.File })
	onLine := slices.DeleteFunc(slices.Clone(t.outcomes), func(o outcome) bool { return o.Hunk.PatchLine != h.PatchLine || o.placer.File.Path != h.File })
	if len(earlier) >= len(onLine) || len(onLine[len(earlier)].Places()) == 0 {
		return nil, nil
	}
	p.ambiguous = onLine[len(earlier)]
	p.unpinned = t.trace
	return p, nil
}

// try applies a patch in memory. forced may be nil.
func (p *pinner) try(patch string, forced *forcedHunk) (*transaction, error) {
	t := &transaction{Options: p.opts, read: p.read, trace: &trace{forced: forced}}
	return t, t.run(patch)
}

// refusalAtPlace returns what is wrong with the place at which wanted has put the hunk, or nil.
// Of two hunks that overlap, either may be the one that is refused.
func (p *pinner) refusalAtPlace(wanted *transaction) *Error {
	if wanted.outcomeOf(p.ambiguous.number).Placement == nil {
		return wanted.refusal() // its whole section is refused
	}
	overlaps := func(o outcome) bool {
		return o.Placement != nil && o.Refusal != nil && o.Refusal.Code == string(Overlap)
	}
	for _, o := range wanted.outcomes {
		if o.number == p.ambiguous.number && o.Refusal != nil || overlaps(o) && !overlaps(p.unpinned.outcomeOf(o.number)) {
			return publicError(o.placer.File.Path, o.Refusal)
		}
	}
	return nil
}

func (p *pinner) places() (places []Place) {
	for _, r := range p.ambiguous.Places() {
		changed := p.ambiguous.ChangedAt(r).Start
		places = append(places, Place{Line: r.Start + 1, Length: r.End - r.Start, ChangedLine: changed + 1, Scope: p.ambiguous.placer.File.ScopeName(changed)})
	}
	return places
}

// rewritings yields patches that may put the hunk at target, the neatest first. wanted has put it there by force.
func (p *pinner) rewritings(wanted *transaction, target source.Range) iter.Seq[string] {
	h := p.ambiguous.Hunk
	landed := wanted.outcomeOf(p.ambiguous.number)
	return func(yield func(string) bool) {
		if h.Compact == nil && !h.IsSearchReplace {
			if pinned, ok := parse.Pin(p.patch, h.PatchLine, p.ambiguous.placer.MarkersFor(p.ambiguous.Placement, target)); ok && !yield(pinned) {
				return
			}
		}
		for body := range widenings(landed, freeLines(wanted.outcomes, landed)) {
			if rewritten, ok := parse.Rewrite(p.patch, p.unpinned.sections[h], h, body); ok && !yield(rewritten) {
				return
			}
		}
	}
}
