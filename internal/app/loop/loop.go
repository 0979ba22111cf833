// Package loop drives a coding agent, round by round, until the Fix Packet is empty.
//
// The agent remembers nothing: each round starts it anew with a fresh packet. It is judged only
// by what it has changed on disk, and under the settings that held when the loop began.
package loop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// Options say what the loop is to do.
type Options struct {
	// Paths are the files and folders that the packets are about. The default is the whole project.
	Paths []string
	// Agent does the work.
	Agent Agent
	// MaxRounds is how often the agent may be started.
	MaxRounds int
	// Limit, if not 0, is the most violations that one packet lists.
	Limit int
	// Checks are those that a round must not break.
	Checks []*policy.Check
	// ChecksMustPass makes a check that fails a violation, even if it failed from the start.
	ChecksMustPass bool
	// Logs are the files that the output goes to. They change all the time, and are no part of a round.
	Logs []fs.FileInfo
	// Say is told in a sentence of each thing that happens, and Warn of what the user should look at.
	Say, Warn func(message string)
}

// An End is the reason for which a loop has ended.
type End int

// The ends.
const (
	Clean End = iota
	NoProgress
	OutOfRounds
)

// A Result is how a loop has ended.
type Result struct {
	// End says why.
	End End
	// Rounds counts the times that the agent was started.
	Rounds int
	// Left is the last packet. It is nil if the result comes with an error.
	Left *packet.Packet
	// Suppressions are the comments that the agent has added with a reason, at the lines that they had then.
	Suppressions []packet.Suppression
}

// A loop is the state of one [Run].
type loop struct {
	app  *app.App
	opts Options
	work *uncommittedWork
	// report and checks are the results for the files as they are now.
	report *scan.Report
	checks []check.Result
	// rolledBack says what was wrong with the last round, if it was rolled back.
	rolledBack []packet.Violation
	// failedFixes holds the IDs of the plans that were not made, so that they are not tried in every round.
	failedFixes map[string]bool
	// idleRounds counts the kept rounds in a row that have left no less to do.
	idleRounds int
	result     Result
}

// maxIdleRounds is more than one, since a fix may trade a finding for another that the next round settles.
const maxIdleRounds = 2

// Run runs the loop. If it returns an error, a round that was under way has been rolled back.
// If all is done but for files that have too many findings, it returns their error along with the result.
func Run(ctx context.Context, a *app.App, opts Options) (*Result, error) {
	l := &loop{app: a, opts: opts, failedFixes: map[string]bool{}}
	if err := l.begin(ctx); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for {
		if err := l.makeOwnFixes(ctx); err != nil {
			return nil, err
		}
		p, err := l.packet(ctx)
		if errors.Is(err, analysis.ErrTooManyFindings) {
			return l.end(NoProgress, nil), err
		}
		if err != nil {
			return nil, err
		}
		switch state := summaryOf(p); {
		case len(p.Violations) == 0:
			return l.end(Clean, p), nil
		case seen[state], l.idleRounds == maxIdleRounds:
			return l.end(NoProgress, p), nil
		case l.result.Rounds == opts.MaxRounds:
			return l.end(OutOfRounds, p), nil
		default:
			seen[state] = true
		}
		l.result.Rounds++
		if err := l.playRound(ctx, p); err != nil {
			return nil, err
		}
	}
}

func (l *loop) end(why End, left *packet.Packet) *Result {
	l.result.End = why
	l.result.Left = left
	return &l.result
}

// begin finds out how things stand. It changes nothing, so all that can fail at once does so here.
func (l *loop) begin(ctx context.Context) (err error) {
	if err := l.opts.Agent.find(); err != nil {
		return err
	}
	l.warnOfLeftCopies()
	l.work, err = findUncommittedWork(ctx, l.app.Settings().Project())
	if err != nil {
		return err
	}
	l.report, err = l.scan(ctx)
	if err != nil {
		return err
	}
	for _, notice := range l.report.Notices {
		l.opts.Warn(notice)
	}
	for _, err := range l.report.OverLimit {
		l.opts.Warn(err.Error())
	}
	l.checks, err = l.runChecks(ctx)
	for _, result := range l.checks {
		if !result.Passed && !l.opts.ChecksMustPass {
			l.opts.Warn(result.Summary() + " before any change, so it cannot judge a round; with --verify the agent is asked to mend it")
		}
	}
	return err
}

func (l *loop) scan(ctx context.Context) (*scan.Report, error) {
	report, err := l.app.Scan(ctx, scan.Options{Paths: l.opts.Paths})
	if err != nil {
		return nil, err
	}
	return report, errors.Join(report.Unreadable...)
}

// runChecks returns a result for each check, in their order.
func (l *loop) runChecks(ctx context.Context) ([]check.Result, error) {
	return l.app.RunChecks(ctx, l.opts.Paths, app.CheckOptions{Typed: l.opts.Checks})
}

// packet returns what the agent is to be told next.
func (l *loop) packet(ctx context.Context) (*packet.Packet, error) {
	opts := packet.Options{Limit: l.opts.Limit}
	if l.opts.ChecksMustPass {
		opts.Checks = l.checks
	}
	p, err := packet.Build(ctx, l.report, opts)
	if err != nil {
		return nil, err
	}
	if root := l.app.Root().Dir(); l.opts.Agent.Dir != root {
		p.Notices = append(p.Notices, "paths start at "+text.ShowPath(root)+", not at the working directory")
	}
	if len(l.rolledBack) > 0 {
		p.RolledBack = l.rolledBack
		p.Notices = append(p.Notices, "the last round was rolled back, so none of its edits is in the files; rolled_back says why")
	}
	return p, nil
}

// summaryOf returns what a packet asks for, without its lines. A loop that comes to the same twice is getting nowhere.
func summaryOf(p *packet.Packet) string {
	var lines []string
	for _, v := range slices.Concat(p.Violations, p.RolledBack) {
		lines = append(lines, fmt.Sprint(v.ID, v.Files, v.Anchor, v.Details))
	}
	slices.Sort(lines)
	return fmt.Sprint(p.Omitted, strings.Join(lines, "\n"))
}

// workLeft measures what there is to do. A gate counts by how far it is over its limit, so each step of a refactoring shows.
func workLeft(report *scan.Report, checks []check.Result) (amount int) {
	for _, e := range report.Entries {
		amount += 1 + e.Measured - e.Limit
	}
	for _, result := range checks {
		if !result.Passed {
			amount++
		}
	}
	return amount
}
