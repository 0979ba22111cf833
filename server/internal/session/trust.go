package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// The answers to the question of trust.
const (
	answerTrust = "Trust and run"
	answerNo    = "Not now"
)

// askForTrust asks the user whether the policy's commands may run, if the view's file needs one that is not
// trusted. It does not wait for the answer. The same commands are asked about only once in a session.
func (s *Session) askForTrust(v *View) {
	programs := v.File.Untrusted()
	if len(programs) == 0 {
		return
	}
	if v.Snapshot.Settings.Restricted {
		s.opts.Client.WarnOnce(fmt.Sprintf("%v.", &scan.UntrustedError{Restricted: true}))
		return
	}
	root := v.Location.Root
	question := trustQuestion(text.ShowPath(root.Abs(v.File.Policy.Path)), programs)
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
