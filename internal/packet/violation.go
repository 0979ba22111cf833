package packet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/cores"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// A Violation is one finding, or one broken constraint.
type Violation struct {
	ID           string            `json:"id"`
	Gate         string            `json:"gate"`
	Severity     analysis.Severity `json:"severity"`
	Title        string            `json:"title"`
	Details      string            `json:"details"`
	Files        []string          `json:"files"`
	Metrics      Metrics           `json:"metrics,omitzero"`
	Instructions []string          `json:"instructions"`

	// The rest is for findings only.
	Line     int            `json:"line,omitempty"`
	Anchor   string         `json:"anchor,omitempty"`
	Markers  []string       `json:"markers,omitzero"`
	Decision packs.Decision `json:"decision,omitempty"`
	// Safety is that of Patch, which fixes this finding alone.
	Safety analysis.Safety `json:"safety,omitempty"`
	Patch  string          `json:"patch,omitempty"`
	// PlanID is that of the pack's plan, if the finding goes with its pack.
	PlanID string `json:"plan_id,omitempty"`
}

// Metrics are what a gate measured, and what it allows.
type Metrics struct {
	Current int `json:"current"`
	Max     int `json:"max"`
}

// patchBudget is how many bytes of one file may be read again to write its patches.
// Each costs a reading of the whole file and a parse of its own piece, so thousands would take
// hours. Findings past the budget get theirs in a later packet, as earlier ones go.
const (
	patchBudget = 32 << 20
	parseCost   = 16 // in readings
)

// violationsOf returns a violation for each entry, working on one file to a core.
func violationsOf(ctx context.Context, report *pipeline.Report, entries []*packs.Entry) ([]Violation, error) {
	byFile := map[string][]int{}
	for i, e := range entries {
		byFile[e.Path] = append(byFile[e.Path], i)
	}
	violations := make([]Violation, len(entries))
	var group errgroup.Group
	group.SetLimit(cores.Count())
	for path, indices := range byFile {
		group.Go(func() error {
			file := report.File(path)
			parsed := syntax.Parse(syntax.Named(file.Language), file.Text)
			s := source{File: file, parsed: parsed, anchors: anchors.List(path, file.Text), budget: patchBudget}
			for _, i := range indices {
				if err := ctx.Err(); err != nil {
					return err
				}
				violations[i] = s.violation(entries[i])
			}
			return nil
		})
	}
	return violations, group.Wait()
}

// A source is a file whose findings are being described.
type source struct {
	*pipeline.File
	// Holding the parse also lets each patch share it.
	parsed  *syntax.File
	anchors []anchors.Anchor
	budget  int
}

func (s *source) violation(e *packs.Entry) Violation {
	rule := s.Policy.RulesNamed(e.Rule)[0]
	v := Violation{
		ID: e.Rule, Gate: "lint", Severity: severityOf(e), Title: rule.Summary, Details: e.Message,
		Files: []string{e.Path}, Metrics: Metrics{e.Measured, e.Limit}, Instructions: slices.Clone(e.Advice),
		Line: e.Line, Decision: e.Outcome().Decision,
	}
	if strings.HasPrefix(e.Rule, "AST-") {
		v.Gate = "ast"
	}
	if e.Rule == "AST-C101-COMPLEXITY" { // named by the format itself
		v.ID, v.Title = "ast-complexity", "Complexity Cap Exceeded"
	}
	if anchor, ok := anchors.At(s.anchors, e.Line); ok {
		v.Anchor, v.Markers = anchor.Name, append([]string{}, anchor.Markers...)
	}
	if e.Fixable() {
		s.addFix(&v, e)
	}
	if len(v.Instructions) == 0 {
		v.Instructions = []string{strings.TrimSpace(fmt.Sprintf("There is no automatic fix: rewrite line %d of %s. %s", e.Line, e.Path, rule.Why))}
	}
	return v
}

func (s *source) addFix(v *Violation, e *packs.Entry) {
	written, err := s.patch(e)
	if err != nil {
		return // the plan would fail alike, so the agent must do without
	}
	v.Patch, v.Safety, v.PlanID = written, e.Fix.Safety, e.Plan().ID
	if pack := e.Pack; pack != nil && pack.Plan != nil && e.Outcome() == pack.Verdict {
		v.PlanID = pack.Plan.ID
	}
	how := "apply the patch or the plan"
	if written == "" {
		how = "apply the plan"
	}
	v.Instructions = append(v.Instructions, fmt.Sprintf("Line %d: %s (%s).", e.Line, e.Fix.Title, how))
	if e.Fix.Safety == analysis.Review {
		v.Instructions = append(v.Instructions, "This fix can change what the code does: check first that nothing depends on the old behaviour.")
	}
}

// patch returns the finding's fix as a patch that is known to apply. It returns ""
// past the budget, and for a patch that is not UTF-8, which JSON cannot carry.
func (s *source) patch(e *packs.Entry) (string, error) {
	if s.budget <= 0 {
		return "", nil
	}
	s.budget -= len(s.Text) + parseCost*len(s.parsed.Parts[s.parsed.PartAt(e.Start)].Text)
	change, err := s.Edit(e.Fix.Edits)
	if err != nil {
		return "", err
	}
	written, err := pipeline.WritePatch(patch.V4A, change)
	if s.budget -= parseCost * len(written); !utf8.ValidString(written) {
		return "", nil
	}
	return written, err
}
