package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

func (s *server) diagnostic(ctx context.Context, snap *snapshot, params *protocol.DocumentDiagnosticParams) (*protocol.RelatedFullDocumentDiagnosticReport, error) {
	report := new(protocol.RelatedFullDocumentDiagnosticReport)
	items, err := s.diagnose(ctx, snap, params.TextDocument.URI)
	report.Kind, report.Items = "full", items
	return report, err
}

// diagnose returns every diagnostic of a document. The list is never nil, since null is no list to a client.
func (s *server) diagnose(ctx context.Context, snap *snapshot, key uri.URI) ([]protocol.Diagnostic, error) {
	items := []protocol.Diagnostic{}
	doc := snap.documents[key]
	if doc == nil {
		return append(items, closedPolicyDiagnostics(snap, key, s.client.encoding)...), nil
	}
	// A keystroke must not wait for the disk. Whoever asks about the same text
	// twice suspects that something else has changed.
	if last := doc.memo.diagnosed.Swap(doc.Mapper); last == nil || last == doc.Mapper {
		s.recheck(snap, doc)
	}
	v, err := s.view(ctx, snap, key)
	if v == nil || err != nil {
		return items, err
	}
	if found := findingDiagnostics(v); found != nil {
		items = found
	}
	return append(items, slices.Concat(
		policyDiagnostics(v),
		markerDiagnostics(v),
		v.patchDiagnostics(ctx),
	)...), ctx.Err()
}

func findingDiagnostics(v *view) []protocol.Diagnostic {
	if v.file == nil {
		return nil
	}
	items, cursor := make([]protocol.Diagnostic, len(v.file.Findings)), v.Cursor(v.encoding)
	for i := range items {
		items[i] = findingDiagnostic(cursor, &v.file.Findings[i])
	}
	return items
}

func findingDiagnostic(cursor *text.Cursor, f *analysis.Finding) protocol.Diagnostic {
	return newDiagnostic(rangeBy(cursor, f.Start, f.End), severityOf(f.Severity), f.Rule, f.Message)
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional("fixpack"),
		Code: protocol.String(code), Message: protocol.String(message),
	}
}

// severityOf keeps errors for what is critical: to an editor, an error is code that does not run.
func severityOf(severity analysis.Severity) protocol.DiagnosticSeverity {
	switch severity {
	case analysis.Critical:
		return protocol.DiagnosticSeverityError
	case analysis.High, analysis.Medium:
		return protocol.DiagnosticSeverityWarning
	}
	return protocol.DiagnosticSeverityHint
}
