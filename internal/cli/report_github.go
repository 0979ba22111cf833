package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
)

// writeAnnotations prints a workflow command of GitHub Actions for each finding.
// Unescaped, a line end in a message or file name would start a command of its own.
func writeAnnotations(out io.Writer, report *pipeline.Report) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, e := range report.Entries {
		fmt.Fprintf(out, "::%s title=%s,file=%s,line=%d,endLine=%d",
			level(e.Severity, "notice"), property.Replace(e.Rule), text.Printable(property.Replace(e.Path)), e.Line, e.EndLine)
		if e.Line == e.EndLine { // GitHub takes columns only within one line
			fmt.Fprintf(out, ",col=%d,endColumn=%d", e.Column, e.EndColumn)
		}
		// The job's log shows the message alone, so that says where, too.
		lines := append([]string{
			fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Message),
			fmt.Sprintf("%s: %s", e.Outcome().Decision, remedy(e)),
		}, e.Advice...)
		fmt.Fprintf(out, "::%s\n", data.Replace(text.Printable(strings.Join(lines, "\n"))))
	}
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
