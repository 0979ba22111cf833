package project

import (
	"slices"
	"sync"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/project/trust"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Program is a linter, a formatter, a check or a reranker that a policy wants run. Exactly one field is set.
type Program struct {
	// Linter is a table under [linters], or a name that was given to --linter.
	Linter *policy.Linter
	// Formatter is an entry of [[formatters]].
	Formatter *policy.Formatter
	// Check is an entry of [[checks]].
	Check *policy.Check
	// Reranker is the rerank key of [anchors].
	Reranker *policy.Reranker
}

// ProgramsOf returns a policy's linters, then its formatters, its checks and its reranker.
func ProgramsOf(pol *policy.Policy) (programs []Program) {
	for _, l := range pol.Linters {
		programs = append(programs, Program{Linter: l})
	}
	for _, f := range pol.Formatters {
		programs = append(programs, Program{Formatter: f})
	}
	for _, c := range pol.Checks {
		programs = append(programs, Program{Check: c})
	}
	if pol.Reranker != nil {
		programs = append(programs, Program{Reranker: pol.Reranker})
	}
	return programs
}

// Command returns what the user has to agree to before the program is run.
func (p Program) Command() trust.Command {
	if l := p.Linter; l != nil {
		return trust.Command{Kind: "linter", Name: l.Name, Dir: l.Dir, Program: l.Command, Args: l.Args}
	}
	if c := p.Check; c != nil {
		return trust.Command{Kind: "check", Dir: c.Dir, Program: c.Command, Shell: c.Shell}
	}
	if r := p.Reranker; r != nil {
		return trust.Command{Kind: "rerank", Dir: r.Dir, Program: r.Command, Shell: r.Shell}
	}
	return trust.Command{Kind: "formatter", Dir: p.Formatter.Dir, Program: p.Formatter.Command}
}

// Trusts reports whether the user has agreed to run a program.
func (s *Settings) Trusts(program Program) bool {
	p := s.project
	if p.config.Restricted {
		return false
	}
	c := program.Command()
	// Who names a known linter has agreed to run it, but not with words that a policy adds.
	isAsked := program.Linter != nil && slices.Contains(p.config.Linters, c.Name) && len(c.Program)+len(c.Args) == 0
	if p.config.Trust || isAsked {
		return true
	}
	return p.root != nil && slices.ContainsFunc(s.trusted.commands(p.root.Dir()), c.Equal)
}

// MayLint reports whether some linter gets the file at rel, which is in no language that fixpack knows.
func (s *Settings) MayLint(rel string) bool {
	pol := DefaultPolicy()
	if file := s.lookahead.nearest(rel); file != nil {
		pol = file.inForce
	}
	pol, err := s.withLinters(pol)
	return err == nil && slices.ContainsFunc(pol.Linters, func(l *policy.Linter) bool { return l.Covers(rel, nil) })
}

// WithImports returns the same settings for a command that also reads a report which those linters made elsewhere.
func (s *Settings) WithImports(linters []string) *Settings {
	next := *s
	next.imported = slices.Concat(s.imported, linters)
	next.extended = new(sync.Map)
	return &next
}

// withLinters returns a policy with the linters that the front end adds to it. The same
// policy always gives the same pointer, since files are grouped by their policies.
func (s *Settings) withLinters(pol *policy.Policy) (*policy.Policy, error) {
	asked := s.project.config.Linters
	if len(asked)+len(s.imported) == 0 {
		return pol, nil
	}
	known, ok := s.extended.Load(pol)
	if !ok {
		extended, err := pol.WithLinters(s.project.workDir, asked, s.imported)
		if err != nil {
			return nil, err
		}
		known, _ = s.extended.LoadOrStore(pol, extended)
	}
	return known.(*policy.Policy), nil
}

// A trustRecord holds the commands that are trusted in a root. It is read when it is first
// needed, so a project with no linter never looks at the user's configuration folder.
type trustRecord struct {
	mu      sync.Mutex
	wasRead bool
	trusted []trust.Command
}

func (r *trustRecord) commands(root string) []trust.Command {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.wasRead {
		r.trusted = trust.Read(root)
		r.wasRead = true
	}
	return r.trusted
}

func (r *trustRecord) changedOnDisk(root *workspace.Root) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wasRead && !slices.EqualFunc(r.trusted, trust.Read(root.Dir()), trust.Command.Equal)
}
