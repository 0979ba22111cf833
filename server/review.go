package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// methodReview asks the client to show an edit before it is made.
const methodReview = "fixpack/review"

// A reviewMode says when the user sees an edit before it is made. It is empty in
// a program's request, which gets no review and whose outcome is not shown.
type reviewMode string

const (
	reviewAlways reviewMode = "always"
	reviewHidden reviewMode = "hidden" // only if a file is not on the screen
	reviewNever  reviewMode = "never"
)

// UnmarshalText refuses a mistyped mode, which would otherwise apply an edit that was only to be shown.
func (mode *reviewMode) UnmarshalText(name []byte) error {
	*mode = reviewMode(name)
	if !slices.Contains([]reviewMode{"", reviewAlways, reviewHidden, reviewNever}, *mode) {
		return fmt.Errorf(`"review" must be "always", "hidden" or "never", not %q`, name)
	}
	return nil
}

var errDiscarded = &patch.Error{Code: "discarded", Message: "Nothing was changed."}

type reviewParams struct {
	Title string `json:"title"`
	// Accept is the label of the button that says yes.
	Accept string `json:"accept"`
	// UnlessVisible lets the client say yes by itself if all the files are on the screen.
	UnlessVisible bool           `json:"unlessVisible,omitzero"`
	Warnings      []string       `json:"warnings,omitzero"`
	Files         []reviewedFile `json:"files"`
	Diff          string         `json:"diff"`
}

type reviewedFile struct {
	changedFile
	Before string `json:"before"`
	After  string `json:"after"`
}

// review returns nil if a proposal needs no review, or the user has accepted it with the button that accept labels.
func (c *client) review(ctx context.Context, p *session.Proposal, mode reviewMode, accept string) error {
	isEmpty := len(p.Edit.Changes) == 0 && p.Edit.Reverts() == ""
	switch {
	case isEmpty, mode == "", mode == reviewNever, mode == reviewHidden && !c.can.review:
		return nil
	case !c.can.review:
		return errors.New("this editor cannot show a review, so nothing was edited")
	}
	params := &reviewParams{Title: text.OneLine(p.Title), Accept: accept, UnlessVisible: mode == reviewHidden, Files: []reviewedFile{}}
	if p.Caveat != "" {
		params.Warnings = append(params.Warnings, p.Caveat)
	}
	for _, notice := range p.Notices {
		params.Warnings = append(params.Warnings, text.Printable(withoutFlags(notice)))
	}
	for i, file := range changedFiles(p.Overlay, p.Edit.Changes) {
		change := p.Edit.Changes[i]
		params.Files = append(params.Files, reviewedFile{changedFile: file, Before: asUTF8(change.Before), After: asUTF8(change.After)})
	}
	diff, err := p.Edit.Diff()
	if err != nil {
		return err
	}
	params.Diff = asUTF8(diff)
	var result struct {
		Accepted bool `json:"accepted"`
	}
	if err := c.call(ctx, methodReview, params, &result); err != nil {
		return fmt.Errorf("the editor did not show the review, so nothing was edited: %w", err)
	}
	if !result.Accepted {
		return errDiscarded
	}
	return nil
}

// asUTF8 returns a file's text in a form that JSON can carry, and that is only for showing.
func asUTF8(src string) string {
	return strings.ToValidUTF8(strings.TrimPrefix(src, text.BOM), "\uFFFD")
}
