package packet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// A Violation is one finding, one broken constraint, or one suppression comment that was added with no reason.
type Violation struct {
	// ID names the rule or the constraint.
	ID string `json:"id"`
	// Gate is the kind of check: "lint", "ast", "check", "constraints" or "suppression".
	Gate string `json:"gate"`
	// Severity is never "info".
	Severity analysis.Severity `json:"severity"`
	// Title is the rule's summary.
	Title string `json:"title"`
	// Details is the message of this one finding.
	Details string `json:"details"`
	// Files are relative to the root. A finding has one.
	Files []string `json:"files"`
	// Metrics are set for a rule that measures something, such as complexity.
	Metrics Metrics `json:"metrics,omitzero"`
	// Output is the end of what a failing check printed.
	Output string `json:"output,omitempty"`
	// Instructions say what to do, step by step. There is at least one.
	Instructions []string `json:"instructions"`

	// Line counts from 1. A broken constraint has none. The fields below it are set only for a finding.
	Line int `json:"line,omitempty"`
	// Source names the linter that reported the finding. It is empty for fixpack's own rules.
	Source string `json:"source,omitempty"`
	// URL is the address of that linter's page on the rule.
	URL string `json:"url,omitempty"`
	// Anchor names the innermost anchor around the finding.
	Anchor string `json:"anchor,omitempty"`
	// Markers are the texts of the @@ lines that aim a patch at that anchor.
	Markers []string `json:"markers,omitzero"`
	// Decision takes the finding's pack into account.
	Decision packs.Decision `json:"decision,omitempty"`
	// Safety is that of Patch.
	Safety analysis.Safety `json:"safety,omitempty"`
	// Patch fixes this finding alone.
	Patch string `json:"patch,omitempty"`
	// PlanID is that of the pack's plan if the finding goes with its pack, or else that of its own.
	PlanID string `json:"plan_id,omitempty"`
}

// Metrics are what a gate measured, and what it allows.
type Metrics struct {
	// Current is what was measured.
	Current int `json:"current"`
	// Max is the policy's limit.
	Max int `json:"max"`
}

// To write one finding's patch, its whole file is read and its own piece is parsed. For thousands
// of findings in one file that would take hours, so each file has a budget, in bytes read.
// Findings past the budget get their patches in a later packet, as earlier ones are fixed.
const (
	patchBudget = 32 << 20
	parseCost   = 16 // parsing a byte costs about as much as reading this many
)

// violationsOf returns a violation for each entry. Each core works on one file at a time.
func violationsOf(ctx context.Context, report *scan.Report, entries []*packs.Entry, noPatches bool) ([]Violation, error) {
	byFile := map[string][]int{}
	for i, e := range entries {
		byFile[e.Path] = append(byFile[e.Path], i)
	}
	paths := slices.Collect(maps.Keys(byFile))
	violations := make([]Violation, len(entries))
	err := parallel.ForEach(ctx, len(paths), nil, func(n int) error {
		d := newDescriber(report.File(paths[n]))
		for _, i := range byFile[paths[n]] {
			if err := ctx.Err(); err != nil {
				return err
			}
			violations[i] = d.violation(entries[i], noPatches)
		}
		return nil
	})
	return violations, err
}

// A describer turns the findings of one file into violations.
type describer struct {
	file *scan.File
	// unnarrowed is the file with all its findings, or nil if those are what the policy wants anyway.
	unnarrowed *scan.File
	// While parsed is held, each patch's syntax check reuses its unchanged pieces.
	parsed  *syntax.File
	anchors []anchors.Anchor
	budget  int
}

func newDescriber(file *scan.File) *describer {
	return &describer{
		file:       file,
		unnarrowed: file.Unnarrowed(),
		parsed:     syntax.Parse(file.Language, file.Text),
		anchors:    anchors.List(file.Path, file.Text),
		budget:     patchBudget,
	}
}

func (d *describer) violation(e *packs.Entry, noPatches bool) Violation {
	rule := d.file.Rule(e.Finding)
	id, title, gate := namesOf(rule)
	v := Violation{
		ID: id, Gate: gate, Severity: severityOf(e), Title: title, Details: e.Message,
		Files: []string{e.Path}, Metrics: Metrics{Current: e.Measured, Max: e.Limit}, Instructions: slices.Clone(e.Advice),
		Line: e.Line, Decision: e.Outcome().Decision, Source: e.Source, URL: e.URL,
	}
	if anchor, ok := anchors.At(d.anchors, e.Line); ok {
		v.Anchor = anchor.Name
		v.Markers = append([]string{}, anchor.Markers...)
	}
	switch {
	case e.Fixable() && noPatches:
		v.Instructions = withCaution([]string{e.Fix.Title + "."}, e.Fix)
	case e.Fixable():
		d.addFix(&v, e)
	}
	if len(v.Instructions) == 0 {
		v.Instructions = []string{strings.TrimSpace(fmt.Sprintf("There is no automatic fix: rewrite line %d of %s. %s", e.Line, e.Path, rule.Why))}
	}
	return v
}

func (d *describer) addFix(v *Violation, e *packs.Entry) {
	written, err := d.patch(e)
	if err != nil {
		return // the plan would fail alike, so the agent must do without
	}
	v.Patch = written
	v.Safety = e.Fix.Safety
	v.PlanID = e.Plan().ID
	if pack := e.Pack; pack != nil && pack.Plan != nil && e.Outcome() == pack.Verdict && d.isFoundAgain(pack.Plan) {
		v.PlanID = pack.Plan.ID
	}
	how := "apply the patch or the plan"
	if written == "" {
		how = "apply the plan"
	}
	v.Instructions = append(v.Instructions, fmt.Sprintf("Line %d: %s (%s).", e.Line, e.Fix.Title, how))
	v.Instructions = withCaution(v.Instructions, e.Fix)
}

// withCaution returns the instructions for a fix, with a warning after them if it needs one.
func withCaution(instructions []string, f *analysis.Fix) []string {
	if f.Safety != analysis.Review {
		return instructions
	}
	return append(instructions, "This fix can change what the code does: check first that nothing depends on the old behaviour.")
}

// isFoundAgain reports whether a later command knows a pack's plan without being given this one's scope.
// It does not if the scope has left out some members, since the plan's ID follows from them.
func (d *describer) isFoundAgain(plan *packs.Plan) bool {
	return d.unnarrowed == nil || d.unnarrowed.Packs().Plan(plan.ID) != nil
}

// patch returns the finding's fix as a patch that is known to apply. It returns ""
// past the budget, and for a patch that is not UTF-8, which JSON cannot carry.
func (d *describer) patch(e *packs.Entry) (string, error) {
	if d.budget <= 0 {
		return "", nil
	}
	d.budget -= len(d.file.Text) + parseCost*len(d.parsed.Parts[d.parsed.PartAt(e.Start)].Text)
	change, err := fix.Edit(d.file, e.Fix.Edits)
	if err != nil {
		return "", err
	}
	written, _, err := fix.WritePatch(patch.V4A, change)
	d.budget -= parseCost * len(written)
	if !utf8.ValidString(written) {
		return "", nil
	}
	return written, err
}
