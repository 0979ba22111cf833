package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

func (s *server) diagnostic(ctx context.Context, snap *session.Snapshot, params *protocol.DocumentDiagnosticParams) (*protocol.RelatedFullDocumentDiagnosticReport, error) {
	items, err := s.diagnose(ctx, snap, params.TextDocument.URI)
	report := new(protocol.RelatedFullDocumentDiagnosticReport)
	report.Kind = "full"
	report.Items = items
	return report, err
}

// diagnose returns every diagnostic of a document. The list is never nil, since clients do not take null for an empty list.
func (s *server) diagnose(ctx context.Context, snap *session.Snapshot, key uri.URI) ([]protocol.Diagnostic, error) {
	doc := snap.Documents[key]
	if doc == nil {
		items := slices.Concat(closedPolicyDiagnostics(s.client, snap, key), s.closedFileDiagnostics(snap, key))
		return append([]protocol.Diagnostic{}, items...), nil
	}
	v, err := s.session.ViewForDiagnostics(ctx, snap, doc, s.client.can.delivery())
	if v == nil || err != nil {
		return []protocol.Diagnostic{}, err
	}
	others := slices.Concat(policyDiagnostics(s.client, v), markerDiagnostics(s.client, v), patchDiagnostics(ctx, s.client, v))
	return append(findingDiagnostics(s.client, v), others...), ctx.Err()
}

func (can capabilities) delivery() session.Delivery {
	switch {
	case !can.pullDiagnostics:
		return session.Pushed
	case can.refreshDiagnostics:
		return session.Pulled
	}
	return session.PulledOnce
}

func findingDiagnostics(c *client, v *session.View) []protocol.Diagnostic {
	// With no diagnostics at all, the file would look clean.
	if v.HasTooManyFindings {
		message := "this file is not checked: " + analysis.ErrTooManyFindings.Error()
		return []protocol.Diagnostic{newDiagnostic(protocol.Range{}, protocol.DiagnosticSeverityWarning, string(patch.TooLarge), message)}
	}
	if v.File == nil {
		return []protocol.Diagnostic{}
	}
	ranges := c.ranges(v.Document.Lines)
	items := make([]protocol.Diagnostic, 0, len(v.File.Findings))
	for i := range v.File.Findings {
		if f := &v.File.Findings[i]; f.Source == "" || !slices.Contains(v.Snapshot.Settings.HideDiagnostics, f.Source) {
			items = append(items, findingDiagnostic(c, ranges, v.File, f))
		}
	}
	return items
}

// findingDiagnostic returns the diagnostic of one of a file's findings. An old one is only a hint.
func findingDiagnostic(c *client, ranges rangeConverter, file *scan.File, f *analysis.Finding) protocol.Diagnostic {
	d := newDiagnostic(ranges.between(f.Start, f.End), severityOf(f), f.Rule, f.Message)
	if file.IsOld(f) {
		d.Severity = protocol.DiagnosticSeverityHint
	}
	d.CodeDescription = protocol.CodeDescription{Href: c.rulePages.linkOf(file.Policy, f)}
	return d
}

// severityOf keeps errors for what is critical: to an editor, an error is code that does not run.
func severityOf(f *analysis.Finding) protocol.DiagnosticSeverity {
	switch {
	case f.Severity == analysis.Critical:
		return protocol.DiagnosticSeverityError
	case f.Severity == analysis.High, f.Severity == analysis.Medium:
		return protocol.DiagnosticSeverityWarning
	case f.Severity == analysis.Low && f.Source != "":
		return protocol.DiagnosticSeverityInformation // it fails the team's CI, and editors leave hints out of their lists
	}
	return protocol.DiagnosticSeverityHint
}

// markerDiagnostics reports anchor markers that are unpaired, crossed or repeated.
func markerDiagnostics(c *client, v *session.View) (items []protocol.Diagnostic) {
	if !v.HasAnchors() {
		return nil
	}
	lines := v.Document.Lines
	for _, problem := range anchors.Check(v.Location.Path, v.Text()) {
		at := c.ranges(lines).between(lineContent(lines, problem.Line-1))
		items = append(items, newDiagnostic(at, protocol.DiagnosticSeverityWarning, "anchor-"+string(problem.Kind), problem.Message))
	}
	return items
}

// patchDiagnostics reports the hunks that would be refused, have a warning, or could be aimed better.
func patchDiagnostics(ctx context.Context, c *client, v *session.View) (items []protocol.Diagnostic) {
	for _, h := range patchdoc.Hunks(ctx, v) {
		canAimBetter := h.Result.Wrapper != "" && len(h.Pins()) > 0
		if h.Result.Refused() || h.Result.Warning != "" || canAimBetter {
			items = append(items, hunkDiagnostic(c, v, h))
		}
	}
	return items
}

func hunkDiagnostic(c *client, v *session.View, h patchdoc.Hunk) protocol.Diagnostic {
	at := c.ranges(v.Document.Lines).between(h.Start, h.End)
	if h.Result.Wrapper != "" {
		message := text.Printable(h.Result.Wrapper) + " is a wrapper, which covers the whole file: aim the hunk at an anchor inside it"
		return newDiagnostic(at, protocol.DiagnosticSeverityInformation, "wrapper", message)
	}
	refusal := h.Result.Refusal
	if refusal == nil {
		return newDiagnostic(at, protocol.DiagnosticSeverityInformation, "note", h.Result.Warning)
	}
	severity := protocol.DiagnosticSeverityError
	if h.IsExample {
		severity = protocol.DiagnosticSeverityHint // in case it is an answer with a wrong path
	} else if refusal.Code == patch.AlreadyApplied {
		severity = protocol.DiagnosticSeverityInformation // as every hunk is, once the lens has applied it
	}
	return newDiagnostic(at, severity, string(refusal.Code), withoutFlags(refusal.Message))
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional("fixpack"),
		Code: protocol.String(code), Message: protocol.String(message),
	}
}
