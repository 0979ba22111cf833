package action

import (
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/session"
)

// turnOffTitle returns the title of the action that turns a finding's rule off, and reports whether there is one.
func turnOffTitle(v *session.View, e *packs.Entry) (title string, ok bool) {
	// To hide a syntax error would hide that the file is unchecked.
	if v.Location.Root.Standalone || !app.CanEdit(v.File.Policy) || linter.IsSyntaxError(*e.Finding) {
		return "", false
	}
	title = "Turn " + e.Rule + " off"
	if twins := app.RulesToTurnOff(v.File.Policy, e.Finding)[1:]; len(twins) > 0 {
		title += ", with its twin " + strings.Join(twins, " and ")
	}
	return title, true
}

func buildIgnoreInFile(v *session.View, req Request) (*session.Proposal, error) {
	e := entryWithID(v, req.ID)
	if e == nil {
		return nil, ErrStale
	}
	comment, ok := v.File.IgnoreInFile(e.Rule)
	if !ok {
		return nil, ErrStale
	}
	return proposeComment(v, comment)
}

func buildTurnOff(v *session.View, req Request) (*session.Proposal, error) {
	e := entryWithID(v, req.ID)
	if e == nil {
		return nil, ErrStale
	}
	overlay := v.Overlay()
	edit, err := overlay.App().PrepareTurnOff(v.Location.Path, app.RulesToTurnOff(v.File.Policy, e.Finding)...)
	if err != nil {
		return nil, err
	}
	where := text.ShowPath(edit.Changes[0].Path)
	p := overlay.Propose(edit)
	p.Title = "Turn " + e.Rule + " off in " + where
	p.Summary = "Turned " + e.Rule + " off in " + where + "."
	if e.Source != "" {
		p.Caveat = e.Source + " will still report this rule where it is run without fixpack, as its own configuration is not changed."
	}
	return p, nil
}
