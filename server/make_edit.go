package server

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/fixpack/fixpack/server/internal/session"
)

// An editRequest is an edit that a command is to make, or an action to hand over.
type editRequest struct {
	// build is called again, with the new snapshot, whenever the files change before the edit has gone out.
	build  func(*session.Snapshot) (*session.Proposal, error)
	review reviewMode
	// click identifies the request if a person has made it, who may have done so twice by accident. Otherwise it is nil.
	click any
}

// makeEdit builds an edit, has it reviewed, and has it made.
func (s *server) makeEdit(ctx context.Context, snap *session.Snapshot, req editRequest) (*session.Proposal, error) {
	p, flight, err := s.reserveEdit(ctx, snap, req)
	if err != nil {
		return nil, err
	}
	if err := s.applyEdit(ctx, p, flight); err != nil {
		s.clicks.forget()
		return nil, err
	}
	return p, nil
}

// reserveEdit returns an edit of the latest texts that the user has accepted, and keeps other edits out of its files.
func (s *server) reserveEdit(ctx context.Context, snap *session.Snapshot, req editRequest) (*session.Proposal, *session.Flight, error) {
	const attempts = 8
	asked := time.Now()
	var accepted *session.Proposal
	for range attempts {
		p, err := s.session.BuildOnLatest(snap, req.build)
		// The request may build on an edit that the editor has made, and not told of yet.
		if err != nil && s.session.AwaitSentEdits(ctx) {
			p, err = s.session.BuildOnLatest(s.session.Snapshot(), req.build)
		}
		if s.clicks.isRepeat(req.click, asked, p) {
			return nil, nil, repeatError{cmp.Or(err, errJustMade)}
		}
		if err != nil {
			return nil, nil, err
		}
		if accepted == nil || !accepted.HasSameEffect(p) {
			if accepted != nil {
				p.Caveat = strings.TrimSpace("The files changed during the review, so this is the edit as it is now. " + p.Caveat)
			}
			if err := s.client.review(ctx, p, req.review, acceptLabel(p)); err != nil {
				return nil, nil, err
			}
			accepted = p
		}
		flight, err := s.session.Reserve(ctx, p)
		if err == nil {
			s.clicks.remember(req.click, p)
		}
		if !errors.Is(err, session.ErrOutdated) {
			return p, flight, err
		}
		snap = s.session.Snapshot()
	}
	return nil, nil, session.ErrKeptChanging
}

func acceptLabel(p *session.Proposal) string {
	if p.Edit.Reverts() != "" {
		return "Revert"
	}
	return "Apply"
}

// showFailure tells the user why an edit was not made, unless they know.
func (c *client) showFailure(err error) commandResult {
	if !c.isSilent(err) {
		c.Warn("%v", err)
	}
	return failure(err)
}

// isSilent reports whether an error needs no message. With a client that has no reviews, a repeat may be a retry, which deserves an answer.
func (c *client) isSilent(err error) bool {
	return errors.Is(err, errDiscarded) || errors.Is(err, context.Canceled) || c.can.review && errors.As(err, new(repeatError))
}
