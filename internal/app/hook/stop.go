package hook

import (
	"context"
	"fmt"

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
	if len(r.violations) == 0 {
		session.forget()
		reply := replyToFailure(agent, event, r)
		reply.ForUser = message(reply.ForUser, r.listSuppressions(), r.listNotices())
		return reply
	}
	found := fmt.Sprintf("%s in the work since %s, in %s",
		text.Count(len(r.violations), "problem"), text.OneLine(r.since), text.ShowPath(p.Root().Dir()))
	digest := state.Hash(string(plainjson.MustMarshal(r.violations, "")))
	if why := session.countBlock(digest, event.Continuing); why != "" {
		session.forget()
		left := r.listBriefly(fmt.Sprintf("fixpack let the agent stop, as %s. It leaves %s:", why, found))
		return Reply{ForUser: message(r.failuresForUser(), left, r.listSuppressions(), r.listNotices())}
	}
	heading := fmt.Sprintf("fixpack found %s. Fix each before you stop, or tell the user why you cannot:", found)
	return Reply{ForAgent: message(r.failuresForAgent(), r.listInFull(heading)), ForUser: r.failuresForUser()}
}

// countBlock records one more blocked stop, for the violations that have a digest. If
// the agent is to be let go, so that it does not loop for ever, it returns why.
func (s session) countBlock(digest string, continuing bool) (whyNot string) {
	const uncounted = "its earlier stops could not be counted"
	// The count goes on even if the agent does not say that it is continuing. Gemini CLI 0.30 never does.
	last := s.load()
	switch {
	case last.Blocks >= maxBlocks:
		return fmt.Sprintf("it has been sent back %d times", maxBlocks)
	case continuing && last.Blocks < 1:
		return uncounted
	case continuing && last.Digest == digest:
		return "it was sent back and mended nothing"
	}
	if err := s.save(streak{Blocks: last.Blocks + 1, Digest: digest}); err != nil && continuing {
		return uncounted
	}
	return ""
}
