package hook

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// head is the revision that work is compared with where the policy names none.
const head = "HEAD"

// A subject says which work to review.
type subject struct {
	// file is the one file, from the root, or "" for the whole project.
	file string
	// scope says what is new. In the zero value the policy decides, or else it is HEAD.
	scope app.Scope
	// verify asks for the policy's checks.
	verify bool
}

// A review is what is wrong with new work: its Fix Packet, and what a packet cannot say.
type review struct {
	// since is the revision that the work was compared with.
	since        string
	violations   []packet.Violation
	suppressions []packet.Suppression
	notices      []string
	// failures has an error for each thing that could not be checked.
	failures []error
}

// reviewWork checks all that it can. A linter that fails must not hide a broken constraint.
func reviewWork(ctx context.Context, p *project.Project, s subject) review {
	var r review
	if err := r.fill(ctx, app.New(p, nil), s); err != nil {
		r.failures = append(r.failures, err)
	}
	return r
}

func (r *review) fill(ctx context.Context, a *app.App, s subject) error {
	pol, err := a.Settings().Policy(cmp.Or(s.file, "."))
	if err != nil {
		return err
	}
	r.since = cmp.Or(s.scope.NewSince, pol.NewSince, head)
	base, err := a.Settings().NewSince(ctx, r.since)
	if err != nil {
		return err
	}
	paths := []string{s.file}
	if s.file == "" {
		paths, err = base.Changed(ctx)
		if err != nil {
			return err
		}
	}
	// With no work, a check that fails is not the agent's doing.
	s.verify = s.verify && len(paths) > 0
	if err := r.addPacket(ctx, a, s); err != nil {
		return err
	}
	if s.scope.AllFindings {
		base = nil
	}
	return r.addSyntaxErrors(ctx, a.Settings(), base, paths)
}

func (r *review) addPacket(ctx context.Context, a *app.App, s subject) error {
	if err := a.Narrow(s.scope); err != nil {
		return err
	}
	files := scan.Options{ReportOnly: true, Scope: scan.Scope{DefaultSince: head}}
	opts := packet.Options{Since: r.since, NoPatches: true}
	if s.file != "" {
		files.Paths = []string{s.file}
		opts.All = true // a small matter is worth a word while the agent is at that code, but not a blocked stop
	}
	checks, err := a.RunChecks(ctx, nil, app.CheckOptions{Configured: s.verify})
	if err != nil {
		r.failures = append(r.failures, err)
	}
	opts.Checks = checks
	report, err := a.Scan(ctx, files)
	if err != nil {
		return err
	}
	// A packet is refused for these, lest it be taken for complete. A review tells of them.
	r.failures = slices.Concat(r.failures, report.Errors())
	report.Unreadable = nil
	report.OverLimit = nil
	report.Failures = nil
	p, err := packet.Build(ctx, report, opts)
	if err != nil {
		return err
	}
	r.violations = p.Violations
	r.suppressions = p.Suppressions
	r.notices = p.Notices
	if s.file != "" {
		r.keepOnly(a.Settings(), s.file)
	}
	return nil
}

// keepOnly drops what is about other files: constraints are checked for the whole working tree.
func (r *review) keepOnly(settings *project.Settings, rel string) {
	r.violations = slices.DeleteFunc(r.violations, func(v packet.Violation) bool { return !slices.Contains(v.Files, rel) })
	r.notices = slices.DeleteFunc(r.notices, func(notice string) bool { return !isAbout(notice, rel) || settings.Excludes(rel) })
}

// isAbout reports whether a notice begins by naming the file at rel.
func isAbout(notice, rel string) bool {
	return strings.HasPrefix(notice, rel+":") || strings.HasPrefix(notice, text.ShowPath(rel)+":")
}
