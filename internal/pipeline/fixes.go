package pipeline

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// Fixes are what some plans make of some files. Nothing has been written.
type Fixes struct {
	// Changes has one entry for each file that differs.
	Changes []patch.Change
	// Plans are in the order in which they were applied.
	Plans []*packs.Plan
	// Notices say what was left out, and why.
	Notices []string

	rounds []round
}

// A round is plans that were made for the same texts, and applied together.
type round struct {
	texts map[string]string
	plans []*packs.Plan
}

func (x *Fixes) add(r round) {
	x.rounds, x.Plans = append(x.rounds, r), append(x.Plans, r.plans...)
}

// Steps yields each plan with the changes that it alone makes, after those before it,
// for one commit a plan. The last step in a file ends at the text in Changes.
func (x *Fixes) Steps() iter.Seq2[*packs.Plan, []patch.Change] {
	return func(yield func(*packs.Plan, []patch.Change) bool) {
		for _, r := range x.rounds {
			made, texts := map[string][]text.Edit{}, maps.Clone(r.texts)
			for _, plan := range r.plans {
				var changes []patch.Change
				for _, file := range plan.Files {
					made[file.Path], _ = text.Merge(append(made[file.Path], file.Edits...))
					after := text.Apply(r.texts[file.Path], made[file.Path])
					if after != texts[file.Path] {
						changes = append(changes, patch.Change{Path: file.Path, Before: texts[file.Path], After: after})
					}
					texts[file.Path] = after
				}
				if !yield(plan, changes) {
					return
				}
			}
		}
	}
}

// WritePatch writes changes in a format or, where that cannot say them, in V4A or else as a unified diff.
func WritePatch(format patch.Format, changes ...patch.Change) (written string, err error) {
	for _, format := range slices.Compact([]patch.Format{format, patch.V4A, patch.Unified}) {
		if written, err = patch.Write(format, changes...); !errors.Is(err, patch.ErrInexpressible) {
			break
		}
	}
	return written, err
}

// ErrBreaksSyntax is wrapped by the error for a fix that is dropped for adding a syntax error.
var ErrBreaksSyntax = errors.New("the fix would add a syntax error")

// Fix applies one of the file's plans, whatever was decided about it.
func (f *File) Fix(plan *packs.Plan) (*Fixes, error) {
	change, err := f.Edit(plan.Files[0].Edits)
	if err != nil {
		return nil, err
	}
	fixes := &Fixes{Changes: []patch.Change{change}}
	fixes.add(round{map[string]string{f.Path: f.Text}, []*packs.Plan{plan}})
	return fixes, nil
}

// Edit returns the change that sorted, disjoint edits make, as the patch applier builds it.
func (f *File) Edit(edits []analysis.Edit) (patch.Change, error) {
	after := text.Apply(f.Text, edits)
	if err := f.checkSyntax(after); err != nil {
		return patch.Change{}, err
	}
	return f.throughApplier(after)
}

// checkSyntax returns an error if after has a syntax error that the file has not.
func (f *File) checkSyntax(after string) error {
	lang := syntax.Named(f.Language)
	if !lang.HasScopes() {
		return nil
	}
	parsed := syntax.Parse(lang, after)
	if len(parsed.Errors()) == 0 {
		return nil
	}
	if fault, broke := syntax.Broke(syntax.Parse(lang, f.Text), parsed); broke {
		return fmt.Errorf("%s: %w (%s)", f.Path, ErrBreaksSyntax, fault.Message)
	}
	return nil
}

// throughApplier writes the step from the file's text to after as a patch, and applies
// that. Every edit takes this way, so a fix is held to the same promise as any patch.
func (f *File) throughApplier(after string) (patch.Change, error) {
	if after == f.Text {
		return patch.Change{Path: f.Path, Before: f.Text, After: after}, nil
	}
	change := patch.Change{Path: plainName(f.Path), Before: f.Text, After: after}
	written, err := WritePatch(f.settings.project.config.Format, change)
	if err != nil {
		return patch.Change{}, fmt.Errorf("%s: writing the fix as a patch: %w", f.Path, err)
	}
	result, err := patch.Apply(written, func(string) (string, error) { return f.Text, nil }, patch.Options{
		Resolve:     func(string) (string, error) { return f.Path, nil },
		AllowBroken: true, // checked already, and by the file's language rather than its name
	})
	if err != nil {
		return patch.Change{}, fmt.Errorf("%s: applying the fix: %w", f.Path, err)
	}
	if len(result.Changes) != 1 || result.Changes[0].After != after {
		return patch.Change{}, fmt.Errorf("%s: the fix's patch did not land where it was meant to, so it was dropped", f.Path)
	}
	return result.Changes[0], nil
}

// plainName returns a name of the same language that every format can spell. It stands in
// for the path in a patch that never leaves fixpack, so that any legal name can be fixed.
func plainName(rel string) string {
	return "file" + strings.Map(func(r rune) rune {
		if r == '.' || r == '+' || unicode.IsLetter(r) {
			return r
		}
		return '_'
	}, path.Ext(rel))
}
