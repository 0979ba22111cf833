package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/text"
)

// A reply takes room in the model's context, so each part of it has a limit.
const (
	maxItems        = 10   // in one list
	maxListBytes    = 6000 // no item is begun after this
	maxLineBytes    = 400
	maxInstructions = 2
	maxOutputLines  = 12
	maxOutputBytes  = 160 // in each of those
	maxFailureBytes = 1200
)

// listInFull returns the violations with their instructions under a heading, or "" if there are none.
func (r *review) listInFull(heading string) string {
	var items []string
	for _, v := range r.violations {
		item := headline(v)
		for _, instruction := range v.Instructions[:min(len(v.Instructions), maxInstructions)] {
			item += "\n  " + line(instruction)
		}
		items = append(items, item+endOf(v.Output))
	}
	listed := list(heading, items)
	// The work since a revision takes in the user's own, and the remedy for a constraint is to undo an edit.
	if slices.ContainsFunc(r.violations, func(v packet.Violation) bool { return v.Gate == "constraints" }) {
		listed += "\nUndo only your own edits. If the user made a change or asked for it, leave it, and say so."
	}
	return listed
}

// listBriefly returns a line for each violation under a heading.
func (r *review) listBriefly(heading string) string {
	var items []string
	for _, v := range r.violations {
		items = append(items, headline(v))
	}
	return list(heading, items)
}

func (r *review) listSuppressions() string {
	var items []string
	for _, s := range r.suppressions {
		items = append(items, line(fmt.Sprintf("%s:%d: %s", text.ShowPath(s.File), s.Line, s.Comment)))
	}
	return list("fixpack: these new comments silence findings, and give a reason for you to judge:", items)
}

func (r *review) listNotices() string {
	var items []string
	for _, notice := range r.notices {
		items = append(items, line(notice))
	}
	return list("fixpack warns:", items)
}

// failuresForUser says what kept checks from running, or returns "" if all ran.
func (r *review) failuresForUser() string {
	if len(r.failures) == 0 {
		return ""
	}
	cause := text.Printable(errors.Join(r.failures...).Error())
	return "fixpack could not check everything: " + text.Shorten(cause, maxFailureBytes)
}

// failuresForAgent is like failuresForUser. A cause names its remedy, which may not be the agent's to take.
func (r *review) failuresForAgent() string {
	if len(r.failures) == 0 {
		return ""
	}
	return r.failuresForUser() + "\nIf your edit caused this, put it right. Otherwise tell the user. Only the user may decide to trust a command."
}

// headline says on one line where a violation is, and what.
func headline(v packet.Violation) string {
	if v.Line == 0 {
		return line(v.ID + ": " + v.Details)
	}
	return line(fmt.Sprintf("%s:%d: %s: %s", text.ShowPath(v.Files[0]), v.Line, v.ID, v.Details))
}

// endOf returns the last lines of a check's output, where test runners sum up, indented under its item.
func endOf(output string) (indented string) {
	lines := text.Lines(output)
	for _, l := range lines[max(len(lines)-maxOutputLines, 0):] {
		indented += "\n    " + text.Shorten(text.OneLine(text.TrimEOL(l)), maxOutputBytes)
	}
	return indented
}

// list returns the first items under a heading, and counts the others. With no item it returns "".
func list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(heading)
	for i, item := range items {
		if i == maxItems || b.Len() > maxListBytes {
			fmt.Fprintf(&b, "\n- and %d more", len(items)-i)
			break
		}
		b.WriteString("\n- " + item)
	}
	return b.String()
}

// line returns text from the project as one short line, so that it cannot pass for an item of its own.
func line(s string) string { return text.Shorten(text.OneLine(s), maxLineBytes) }
