package hook

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
)

// maxBlocks is the most stops in a row that are blocked. Cursor allows 5 by default, and Claude Code 8.
const maxBlocks = 5

// atStop sends the agent back while the new work has violations, and it is making progress.
func (h Handler) atStop(ctx context.Context, p *project.Project, agent *Agent, event Event) Reply {
	r := reviewWork(ctx, p, subject{verify: h.Verify})
	session := sessionOf(p, event.Session)
	last := session.load()
	if last.Blocks > 0 {
		r.violations = append(changedSettings(last.Settings, settingsHashes(ctx, p)), r.violations...)
	}
	if len(r.violations) == 0 {
		session.forget()
		reply := replyToFailure(agent, event, r)
		reply.ForUser = message(reply.ForUser, r.listSuppressions(), r.listNotices())
		return reply
	}
	found := fmt.Sprintf("%s in the work since %s, in %s",
		text.Count(len(r.violations), "problem"), text.OneLine(r.since), text.ShowPath(p.Root().Dir()))
	next := streak{Blocks: last.Blocks + 1, Digest: digestOf(r.violations), Settings: last.Settings}
	if last.Blocks == 0 {
		next.Settings = settingsHashes(ctx, p)
	}
	if why := session.countBlock(last, next, event.Continuing); why != "" {
		session.forget()
		left := r.listBriefly(fmt.Sprintf("fixpack let the agent stop, as %s. It leaves %s:", why, found))
		return Reply{ForUser: message(r.failuresForUser(), left, r.listSuppressions(), r.listNotices())}
	}
	heading := fmt.Sprintf("fixpack found %s. Fix each before you stop, or tell the user why you cannot:", found)
	return Reply{ForAgent: message(r.failuresForAgent(), r.listInFull(heading)), ForUser: r.failuresForUser()}
}

// digestOf leaves out the output of a check, which may differ in every run.
func digestOf(violations []packet.Violation) string {
	violations = slices.Clone(violations)
	for i := range violations {
		violations[i].Output = ""
	}
	return state.Hash(string(plainjson.MustMarshal(violations, "")))
}

// countBlock records one more blocked stop. If the agent is to be let go, so that it does
// not loop for ever, it returns why.
func (s session) countBlock(last, next streak, continuing bool) (why string) {
	const uncounted = "its earlier stops could not be counted"
	// The count goes on even if the agent does not say that it is continuing. Gemini CLI 0.30 never does.
	switch {
	case last.Blocks >= maxBlocks:
		return fmt.Sprintf("it has been sent back %d times", maxBlocks)
	case continuing && last.Blocks < 1:
		return uncounted
	case continuing && last.Digest == next.Digest:
		return "it was sent back and mended nothing"
	}
	if err := s.save(next); err != nil && continuing {
		return uncounted
	}
	return ""
}
