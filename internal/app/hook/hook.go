// Package hook answers the hooks of coding agents. After an edit it tells the agent what
// is newly wrong in that file, and at a stop it sends the agent back to what is left.
//
// [Agent.Parse] turns an agent's input into an [Event], a [Handler] gives the [Reply], and
// [Agent.Encode] turns that into the agent's output. Only an [Agent] knows how agents differ.
package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Reply is what a hook has to say. The zero value says nothing.
type Reply struct {
	// ForAgent goes to the model. At a stop it keeps the agent from stopping.
	ForAgent string
	// ForUser is for the person.
	ForUser string
}

// A Handler answers events.
type Handler struct {
	// Open returns the project whose root is dir.
	Open func(dir string, config project.Config) (*project.Project, error)
	// Config is what projects are opened with.
	Config project.Config
	// Verify runs the policy's checks at a stop.
	Verify bool
}

// Handle returns the reply to an agent's event. Whatever keeps a check from running is told in it.
func (h Handler) Handle(ctx context.Context, agent *Agent, event Event) Reply {
	if event.Kind == Other {
		return Reply{}
	}
	var forAgent, forUser []string
	for _, dir := range rootsOf(event.Folders) {
		var reply Reply
		switch p, err := h.open(dir); {
		case err != nil:
			reply = replyToFailure(agent, event, review{failures: []error{err}})
		case event.Kind == Edit:
			reply = afterEdit(ctx, p, event.File)
		default:
			reply = h.atStop(ctx, p, agent, event)
		}
		forAgent = append(forAgent, reply.ForAgent)
		forUser = append(forUser, reply.ForUser)
	}
	return Reply{ForAgent: message(forAgent...), ForUser: message(forUser...)}
}

// rootsOf returns the roots of the projects that some folders are in, each once.
func rootsOf(folders []string) (roots []string) {
	for _, folder := range folders {
		if root := workspace.FindRoot(folder); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

func (h Handler) open(dir string) (*project.Project, error) {
	// To have edited a vendored file is not to ask for its findings.
	h.Config.ForceExclude = true
	return h.Open(dir, h.Config)
}

// afterEdit tells of what is newly wrong in the file at an absolute path.
func afterEdit(ctx context.Context, p *project.Project, file string) Reply {
	rel, ok := fileIn(p.Root(), file)
	if !ok {
		return Reply{}
	}
	return replyToEdit(reviewWork(ctx, p, subject{file: rel}), rel)
}

func replyToEdit(r review, rel string) Reply {
	heading := fmt.Sprintf("fixpack found %s in %s:", text.Count(len(r.violations), "new problem"), text.ShowPath(rel))
	return Reply{
		ForAgent: message(r.failuresForAgent(), r.listInFull(heading)),
		ForUser:  message(r.failuresForUser(), r.listNotices()),
	}
}

// fileIn returns a file's path from the root, and reports false if it lies outside or is gone.
func fileIn(root *workspace.Root, file string) (rel string, ok bool) {
	rel, err := root.Resolve(file)
	if err != nil {
		return "", false
	}
	info, err := os.Stat(root.Abs(rel))
	// Any other error is told when the file is read.
	isGone := errors.Is(err, os.ErrNotExist)
	return rel, !isGone && (err != nil || system.IsRegular(info.Mode()))
}

// replyToFailure tells that checks did not run, where there is nothing else to tell. That does not block
// a stop, since the agent can seldom mend it. But if only the agent can tell the user, it is sent back once to do so.
func replyToFailure(agent *Agent, event Event, r review) Reply {
	reply := Reply{ForUser: r.failuresForUser()}
	if event.Kind == Edit || !agent.showsMessages && !event.Continuing {
		reply.ForAgent = r.failuresForAgent()
	}
	return reply
}

// maxMessage keeps a message under the 10,000 characters above which Claude Code puts it in a file.
const maxMessage = 9500

// message joins those of some paragraphs that are not empty.
func message(paragraphs ...string) string {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	return text.Shorten(strings.Join(paragraphs, "\n\n"), maxMessage)
}
