package server

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

// An editor shows this much of a hover before it has to be scrolled. Why a finding
// matters, its remedy and its decision must fit. Blank lines and fences count.
const (
	hoverLines   = 12
	hoverColumns = 80
	// whyLines is the share of the first of those three.
	whyLines = 3
)

// maxHoverFindings is how many findings one hover explains.
const maxHoverFindings = 3

// hoverBudget is how long a hover waits for the linters and formatters that finish one plan.
const hoverBudget = 500 * time.Millisecond

// A findingHover explains the findings at one place in a document.
type findingHover struct {
	renderer
	view  *session.View
	pages *rulePages
	// namesRules says that there are several findings, so each must say which it is.
	namesRules bool
	// changes holds what each plan changes, by its ID, since the findings of one pack share theirs.
	changes map[string]*plannedChange
}

// A plannedChange is what a plan makes of the document.
type plannedChange struct {
	patch.Change
	// isWhole is false if the change lacks the fixes that it makes necessary, as a hover cannot wait for a slow linter.
	isWhole bool
	// isShown says that the hover has all of it already.
	isShown bool
}

// findingSections explains the findings at offset: the innermost first, and of those the one with the highest score.
func (s *server) findingSections(ctx context.Context, v *session.View, offset int) (sections []hoverSection) {
	if v.File == nil {
		return nil
	}
	var entries []*packs.Entry
	for i, f := range v.File.Findings {
		if f.Start <= offset && offset <= f.End {
			entries = append(entries, &v.File.Packs().Entries[i])
		}
	}
	size := func(e *packs.Entry) int {
		if e.End == 0 {
			return len(v.Text()) // linters put there what is about the whole file
		}
		return e.End - e.Start
	}
	slices.SortStableFunc(entries, func(a, b *packs.Entry) int {
		return cmp.Or(cmp.Compare(size(a), size(b)), cmp.Compare(b.Outcome().RStar, a.Outcome().RStar))
	})
	h := findingHover{renderer: s.renderer(), view: v, pages: s.client.rulePages, namesRules: len(entries) > 1, changes: map[string]*plannedChange{}}
	for i, e := range entries {
		if i == maxHoverFindings {
			return append(sections, hoverSection{e.Start, e.End, h.others(entries[i:])})
		}
		sections = append(sections, hoverSection{e.Start, e.End, h.explain(ctx, e)})
	}
	return sections
}

// others names the rules of the findings that the hover has no room for.
func (h findingHover) others(entries []*packs.Entry) string {
	list := "Also here:\n"
	for _, e := range entries {
		if item := "\n- " + h.link(e); !strings.Contains(list+"\n", item+"\n") {
			list += item
		}
	}
	return list
}

func (h findingHover) link(e *packs.Entry) string {
	return h.ruleLink(e.Finding, string(h.pages.linkOf(h.view.File.Policy, e.Finding)))
}

// explain says why a finding matters, what to change, and what was decided. The arithmetic comes after that.
func (h findingHover) explain(ctx context.Context, e *packs.Entry) string {
	why := h.why(e)
	decision := strings.TrimSpace(h.explanation(e.ExplainOutcome(consequence(h.view, e))))
	room := hoverLines - text.WrappedLines(why, hoverColumns) - text.WrappedLines(decision, hoverColumns)

	change := h.changeOf(ctx, e)
	var remedy string
	advice := e.Advice
	if change != nil && e.Fixable() {
		excerpt, isAll := diffExcerpt(change.Before, change.After, e.Fix.Edits, e.Line-1, room-blockFrame)
		change.isShown = change.isShown || isAll && !h.compact
		remedy = h.framedBlock("diff", excerpt)
	} else {
		remedy, advice = h.advice(e, room)
	}
	return why + "\n" + remedy + decision + "\n\n" + h.details(e, advice) + h.restOfChange(e, change)
}

// why returns as many whole sentences on why the finding matters as fit.
func (h findingHover) why(e *packs.Entry) string {
	label := ""
	if h.namesRules {
		label = h.codeSpan(text.Clip(e.Rule, hoverColumns/2)) + ": "
	}
	sentences := text.Sentences(h.view.File.Why(e.Finding))
	for len(sentences) > 1 && text.WrappedLines(label+h.message(strings.Join(sentences, " ")), hoverColumns) > whyLines {
		sentences = sentences[:len(sentences)-1]
	}
	return h.fitted(label, strings.Join(sentences, " "), whyLines)
}

// fitted returns a label and a message, which is cut short between words if the two take more than so many lines.
func (h findingHover) fitted(label, message string, lines int) string {
	shown := label + h.message(message)
	words := strings.Fields(text.Clip(message, lines*hoverColumns))
	for len(words) > 0 && text.WrappedLines(shown, hoverColumns) > lines {
		words = words[:len(words)-1]
		shown = label + h.message(strings.Join(words, " ")+"…")
	}
	return shown
}

// consequence says what becomes of a finding's fix in this editor.
func consequence(v *session.View, e *packs.Entry) string {
	decision := e.Outcome().Decision
	switch {
	case v.File.Protected():
		return "left alone, as do_not_touch covers this file"
	case decision == packs.Skip && e.Fixable():
		return "not proposed, though you can choose the fix"
	case decision == packs.Skip:
		return "not proposed"
	case !e.Fixable():
		return "to be fixed by hand"
	case v.File.IsOld(e.Finding):
		return "fixed only when you ask, as it is old"
	case !isTakenByFixAll(v, e, false):
		return "applied when you ask"
	case v.Snapshot.Settings.FixOnSave && isFoundOnSave(v.File, e) && isTakenByFixAll(v, e, true):
		return "applied on save"
	}
	return "applied by Fix All"
}

// isTakenByFixAll reports whether Fix All, or a save, takes a finding. Both go by the new findings alone, whose
// pack may score less than it does with the old ones. A save also leaves out what the user has undone.
func isTakenByFixAll(v *session.View, e *packs.Entry, onSave bool) bool {
	return slices.ContainsFunc(action.PlansOf(v, action.Request{Do: action.DoFixAll, OnSave: onSave}), func(plan *packs.Plan) bool {
		return slices.ContainsFunc(plan.Members, func(member *packs.Entry) bool { return member.ID == e.ID })
	})
}

// isFoundOnSave reports whether a save knows of a finding. Most linters are too slow to take part in one.
func isFoundOnSave(file *scan.File, e *packs.Entry) bool {
	return e.Source == "" || slices.ContainsFunc(file.Linters, func(l *policy.Linter) bool { return l.Name == e.Source && linter.IsQuick(l) })
}

// advice says in room lines what to do about a finding that has no fix. It also returns the advice that did not fit.
func (h findingHover) advice(e *packs.Entry, room int) (shown string, rest []string) {
	const blankLines = 2
	rest = e.Advice
	if e.Fix != nil { // the rule's mode allows no fix, but it says what one would do
		rest = slices.Concat([]string{e.Fix.Title + "."}, rest)
	}
	if len(rest) > 0 {
		shown = h.fitted("By hand: ", rest[0], room-blankLines)
		if shown == "By hand: "+h.message(rest[0]) {
			rest = rest[1:]
		}
		return "\n" + shown + "\n\n", rest
	}
	const lead = "\nThere is no fix for it here. Write it like this example:\n"
	example := shortExample(h.view.File.UseInstead(e.Finding), room-strings.Count(lead, "\n")-blockFrame)
	if example == "" {
		return "\nThere is no fix for it: change the code by hand, or ignore the finding.\n\n", nil
	}
	return lead + h.framedBlock(h.view.File.Language.Name, example), nil
}

// details lists further advice, the formulas, the pack's members and the link to the rule.
func (h findingHover) details(e *packs.Entry, advice []string) string {
	var list strings.Builder
	for _, item := range advice {
		list.WriteString("- Advice: " + h.message(item) + "\n")
	}
	file := h.view.File
	if file.IsOld(e.Finding) {
		list.WriteString("- This finding is old, since " + h.codeSpan(file.Policy.NewSince) + " had it too.\n")
	}
	list.WriteString(h.explanation(e.ExplainScore()))
	list.WriteString("- Rule: " + h.link(e) + "\n")
	return list.String()
}

// restOfChange shows the whole of a change, unless the hover has it already. change may be nil.
func (h findingHover) restOfChange(e *packs.Entry, change *plannedChange) string {
	const beginning = "\nThe fix begins with this change. Preview shows all of it."
	switch {
	case change == nil || change.isShown && change.isWhole:
		return ""
	case change.isShown:
		return beginning
	}
	change.isShown = true
	lead := "\nThe whole change:"
	if !change.isWhole {
		lead = beginning
	} else if !e.Fixable() {
		lead = "\nThe change that fixes the others in its pack:"
	}
	language, shown := h.change(change.Change)
	if language == "diff" {
		shown = shown[strings.Index(shown, "\n@@")+1:] // its file needs no naming
	}
	return lead + "\n\n" + h.codeBlock(language, shown)
}

// changeOf returns what the finding's pack, or else its own fix, makes of the document. It returns nil if that is nothing.
func (h findingHover) changeOf(ctx context.Context, e *packs.Entry) *plannedChange {
	plan := e.Plan()
	if packPlan := action.PackPlanOf(e); packPlan != nil && (plan == nil || slices.Contains(packPlan.Members, e)) {
		plan = packPlan
	}
	if plan == nil {
		return nil
	}
	if h.changes[plan.ID] == nil {
		h.changes[plan.ID] = planChange(ctx, h.view, plan)
	}
	if change := h.changes[plan.ID]; change.After != change.Before {
		return change
	}
	return nil
}

func planChange(ctx context.Context, v *session.View, plan *packs.Plan) *plannedChange {
	if v.File.UsesPrograms() && !v.File.FixWaitsForSlowLinter() {
		ctx, cancel := context.WithTimeout(ctx, hoverBudget)
		defer cancel()
		if fixes, err := fix.Plans(ctx, scan.ReportOf(v.File), fix.Options{}, plan); err == nil && len(fixes.Changes) > 0 {
			return &plannedChange{Change: fixes.Changes[0], isWhole: true}
		}
	}
	after := text.Apply(v.Text(), plan.Files[0].Edits)
	return &plannedChange{Change: patch.Change{Path: v.Location.Path, Before: v.Text(), After: after}, isWhole: !v.File.UsesPrograms()}
}
