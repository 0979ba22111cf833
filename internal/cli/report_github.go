package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// maxAnnotations is how many annotations of each level GitHub shows for a step. It drops the rest in silence.
const maxAnnotations = 10

// Unescaped, a line end in a message or file name would start a command of its own.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeAnnotations prints a workflow command of GitHub Actions for each finding that
// GitHub will show. The others get a plain line in the log, and an annotation counts them.
func writeAnnotations(out io.Writer, report *scan.Report) {
	if err := errors.Join(slices.Concat(report.Failures, report.OverLimit)...); err != nil {
		fmt.Fprintf(out, "::error title=fixpack::%s\n", commandData.Replace(text.Printable(err.Error())))
	}
	warnings := maxAnnotations
	if len(report.Notices) > 0 {
		// The report's notices share one annotation, so that they cannot crowd out the findings.
		fmt.Fprintf(out, "::warning title=fixpack::%s\n", commandData.Replace(text.Printable(strings.Join(report.Notices, "\n"))))
		warnings--
	}
	annotated, leftOut := splitAtLimit(report.Entries, warnings, maxAnnotations)
	if len(leftOut) > 0 {
		annotated, leftOut = splitAtLimit(byImportance(report.Entries), warnings, maxAnnotations-1) // the count is a notice too
	}
	for _, e := range annotated {
		writeAnnotation(out, e)
	}
	if len(leftOut) == 0 {
		return
	}
	fmt.Fprintf(out, "::notice title=fixpack::%s left out of %d, as GitHub shows %d annotations of each level. The log of this step lists them.\n",
		text.Count(len(leftOut), "finding"), len(report.Entries), maxAnnotations)
	for _, e := range leftOut {
		fmt.Fprintln(out, logText(fmt.Sprintf("%s:%d:%d: %s [%s] %s",
			text.ShowPath(e.Path), e.Line, e.Column, e.Rule, e.Outcome().Decision, text.OneLine(e.Message))))
	}
}

// splitAtLimit parts the first findings of each level from those that GitHub has no room for.
func splitAtLimit(entries []*packs.Entry, warnings, notices int) (first, rest []*packs.Entry) {
	room := map[string]int{"error": maxAnnotations, "warning": warnings, "notice": notices}
	for _, e := range entries {
		if name := level(e.Severity, "notice"); room[name] > 0 {
			room[name]--
			first = append(first, e)
		} else {
			rest = append(rest, e)
		}
	}
	return first, rest
}

func writeAnnotation(out io.Writer, e *packs.Entry) {
	lastLine := e.EndLine
	if e.EndColumn == 1 && e.EndLine > e.Line {
		lastLine-- // the span stops short of that line, and GitHub would mark all of it
	}
	fmt.Fprintf(out, "::%s title=%s,file=%s,line=%d,endLine=%d",
		level(e.Severity, "notice"), commandProperty.Replace(e.Rule), text.Printable(commandProperty.Replace(e.Path)), e.Line, lastLine)
	if e.Line == e.EndLine { // GitHub takes columns only within one line
		fmt.Fprintf(out, ",col=%d,endColumn=%d", e.Column, e.EndColumn)
	}
	// The job's log shows the message alone, so that says where, too.
	lines := append([]string{
		fmt.Sprintf("%s:%d:%d: %s", text.ShowPath(e.Path), e.Line, e.Column, e.Message),
		fmt.Sprintf("%s: %s", e.Outcome().Decision, remedy(e)),
	}, e.Advice...)
	fmt.Fprintf(out, "::%s\n", commandData.Replace(text.Printable(strings.Join(lines, "\n"))))
}

// level maps a severity to the three levels of annotations and of SARIF, which differ in the lowest.
func level(s analysis.Severity, lowest string) string {
	switch s {
	case analysis.Critical, analysis.High:
		return "error"
	case analysis.Medium:
		return "warning"
	}
	return lowest
}

// workflowCommand matches the start of what GitHub's runner would obey: "::name ...::"
// at the start of a line, however indented, and the older "##[name]" anywhere.
var workflowCommand = lazy.Regexp(`(?m)^([\pZ\t]*:)(:.*::)|(##)(\[)`)

// logText returns a message that may quote file names or code, fit for a terminal and
// for a CI log. A backslash breaks up whatever in it would be taken for a command.
func logText(message string) string {
	return workflowCommand().ReplaceAllString(text.Printable(message), `$1$3\$2$4`)
}
