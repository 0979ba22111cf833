// Package packet builds the Fix Packet: all that a coding agent needs to bring a
// project to a clean state. A packet is stateless. Each is the whole current list,
// and the same tree gives the same bytes. docs/fix-packet.schema.json describes it.
package packet

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// A Packet is a Fix Packet, version 2.
type Packet struct {
	// Version is that of the format.
	Version int `json:"version"`
	// Goal is one sentence for the agent, the same in every packet.
	Goal string `json:"goal"`
	// Violations come most severe first. Those of one severity are in the order of their effort, and then by file and line.
	Violations []Violation `json:"violations"`
	// Constraints are what the agent's edits must keep to.
	Constraints Constraints `json:"constraints"`
	// Suppressions are the comments that were added with a reason, for a person to read.
	Suppressions []Suppression `json:"suppressions,omitempty"`
	// RolledBack is set only by `fixpack run`. It says why the last round was rolled back.
	RolledBack []Violation `json:"rolled_back,omitempty"`
	// Omitted counts the violations that are past [Options.Limit].
	Omitted int `json:"omitted,omitempty"`
	// Notices say what was not looked at or not listed, and why.
	Notices []string `json:"notices,omitempty"`
}

// Options choose what a packet lists. The zero value lists what is proposed.
type Options struct {
	// All lists the findings decided SKIP too, and those in protected files.
	All bool
	// Since is a git revision. Edits since then that break a constraint, or that silence findings with no reason, are violations.
	Since string
	// Output is where the packet will be saved, if not in [FileName]. That file does not count as an edit.
	Output string
	// Checks are the results of the checks that were run. Each failure is a violation.
	Checks []check.Result
	// NoPatches names each fix in the instructions, and gives no patch or plan. Only then may the report be [scan.Options.ReportOnly].
	NoPatches bool
	// Limit, if not 0, is the most violations to list.
	Limit int
}

// Build returns the packet for the files of a report.
func Build(ctx context.Context, report *scan.Report, opts Options) (*Packet, error) {
	// An empty list says that the work is done, which nobody knows of a file that was not read or not linted.
	if err := errors.Join(slices.Concat(report.Unreadable, report.Failures)...); err != nil {
		return nil, err
	}
	constraints, err := constraintsOf(report)
	if err != nil {
		return nil, err
	}
	p := &Packet{
		Version:     2,
		Goal:        "Achieve PASS state for all quality gates",
		Violations:  []Violation{},
		Constraints: constraints,
		Notices:     slices.Clone(report.Notices),
	}
	if err := p.addEdits(ctx, report, opts); err != nil {
		return nil, err
	}
	p.addFailedChecks(opts.Checks)
	entries, protected := listed(report, opts.All)
	if protected > 0 {
		p.Notices = append(p.Notices, "not listed: "+text.Count(protected, "finding")+" in files that do_not_touch protects")
	}
	total := len(p.Violations) + len(entries)
	// A file with too many findings does not hold up the others, but the list must not end empty while there is one.
	if total == 0 && len(report.OverLimit) > 0 {
		return nil, errors.Join(report.OverLimit...)
	}
	for _, err := range report.OverLimit {
		p.Notices = append(p.Notices, err.Error())
	}
	shown := min(total, cmp.Or(opts.Limit, total))
	// A patch takes time to write, so the findings that cannot be shown are dropped first.
	violations, err := violationsOf(ctx, report, entries[:min(len(entries), shown)], opts.NoPatches)
	if err != nil {
		return nil, err
	}
	p.Violations = append(p.Violations, violations...)
	slices.SortStableFunc(p.Violations, func(a, b Violation) int { return policy.CompareSeverities(b.Severity, a.Severity) })
	p.Violations = p.Violations[:shown]
	p.Omitted = total - shown
	return p, nil
}

// addEdits adds what is wrong with the edits since opts.Since, and since the report's bases.
func (p *Packet) addEdits(ctx context.Context, report *scan.Report, opts Options) error {
	if opts.Since != "" {
		base, err := report.Settings.Project().BaseOf(ctx, opts.Since)
		if err != nil {
			return err
		}
		if err := p.addBrokenConstraints(ctx, report.Settings, base, opts); err != nil {
			return err
		}
		if err := p.addSuppressions(ctx, report, base, opts, report.Covers); err != nil {
			return err
		}
	}
	for _, base := range report.Bases {
		keep := func(rel string) bool { return report.Covers(rel) && report.IsComparedWith(rel, base) }
		if err := p.addSuppressions(ctx, report, base, opts, keep); err != nil {
			return err
		}
	}
	return nil
}

// listed returns the findings for an agent to settle, most severe first. It only
// counts those in protected files: no patch can settle them, so the loop would never end.
func listed(report *scan.Report, all bool) (entries []*packs.Entry, protected int) {
	for _, e := range report.Entries {
		switch {
		case e.Alone.By == packs.BySkiplist, e.Pack != nil && e.Pack.By == packs.BySkiplist:
			continue
		case !all && e.Outcome().Decision == packs.Skip:
			continue
		case !all && report.File(e.Path).Protected():
			protected++
		default:
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b *packs.Entry) int {
		return cmp.Or(policy.CompareSeverities(severityOf(b), severityOf(a)), cmp.Compare(effortOf(a), effortOf(b)))
	})
	return entries, protected
}

// severityOf maps a finding to the packet's four severities, which have no "info".
func severityOf(e *packs.Entry) analysis.Severity {
	if e.Severity == analysis.Info {
		return analysis.Low
	}
	return e.Severity
}
