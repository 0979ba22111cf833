package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// The answers to the question of trust.
const (
	answerTrust = "Trust and run"
	answerNo    = "Not now"
)

// askForTrust is [Session.AskForTrust] for a view, if its file needs a command that is not trusted.
func (s *Session) askForTrust(v *View) {
	if len(v.File.Untrusted()) > 0 {
		s.AskForTrust(v.Location.Root, v.File.Settings, v.File.Policy)
	}
}

// AskForTrust asks the user whether those of a policy's commands may run that are not trusted.
// It does not wait for the answer. The same commands are asked about only once in a session.
func (s *Session) AskForTrust(root *Root, settings *project.Settings, pol *policy.Policy) {
	if s.Snapshot().Settings.Restricted {
		s.opts.Client.WarnOnce(fmt.Sprintf("%v.", &scan.UntrustedError{Restricted: true}))
		return
	}
	programs := slices.DeleteFunc(project.ProgramsOf(pol), settings.Trusts)
	question := trustQuestion(text.ShowPath(root.Abs(pol.Path)), programs)
	if _, wasAsked := s.asked.LoadOrStore(question, true); wasAsked {
		return
	}
	s.opts.Background.Go("trust", func(ctx context.Context) {
		answer, err := s.opts.Client.Ask(ctx, question, answerTrust, answerNo)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			s.opts.Client.Warn("the policy's linters do not run, as this editor cannot ask whether you trust them; run `fixpack trust` in %s.", root.Dir())
		case answer == answerTrust:
			if err := app.Trust(root.Project, programs); err != nil {
				s.opts.Client.Warn("%v.", err)
			}
			s.Poll(false)
		}
	})
}

// trustQuestion asks about some programs, each on a line of its own. who is the policy or project that names them.
func trustQuestion(who string, programs []project.Program) string {
	lines := []string{who + " wants to run these commands, which can run the project's own code. Do you trust it?"}
	for _, program := range programs {
		lines = append(lines, scan.DescribeProgram(program))
	}
	return strings.Join(lines, "\n")
}
