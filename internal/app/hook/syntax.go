package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// addSyntaxErrors adds a violation for each of some files that has gained a syntax error since base, unless
// a linter has reported one. With a nil base every error is new. To a scan such a file is only a notice.
func (r *review) addSyntaxErrors(ctx context.Context, settings *project.Settings, base *project.Base, paths []string) (err error) {
	var before map[string]string
	if base != nil {
		before, err = base.Read(ctx, paths)
		if err != nil {
			return err
		}
	}
	for _, rel := range paths {
		after, err := settings.Project().Root().Read(rel)
		if err != nil || text.IsBinary(after) {
			continue // it is deleted, or no source, or the scan has told of it
		}
		v, broke := newSyntaxError(rel, before[rel], after)
		if !broke || settings.Excludes(rel) {
			continue
		}
		r.notices = slices.DeleteFunc(r.notices, func(notice string) bool { return isAbout(notice, rel) })
		if !r.hasSyntaxError(rel) {
			r.violations = slices.Insert(r.violations, 0, v)
		}
	}
	return nil
}

// hasSyntaxError reports whether a linter has found that the file at rel does not parse.
func (r *review) hasSyntaxError(rel string) bool {
	return slices.ContainsFunc(r.violations, func(v packet.Violation) bool {
		return linter.IsSyntaxError(analysis.Finding{Rule: v.ID}) && v.Files[0] == rel
	})
}

// newSyntaxError judges two texts of a file as the patch applier does.
func newSyntaxError(rel, before, after string) (packet.Violation, bool) {
	before = strings.TrimPrefix(before, text.BOM)
	after = strings.TrimPrefix(after, text.BOM)
	e, broke := fix.NewSyntaxError(patch.Change{Path: rel, Before: before, After: after})
	if !broke {
		return packet.Violation{}, false
	}
	v := packet.Violation{
		ID: "syntax-error", Files: []string{rel}, Line: text.NewMapper(after).Line(e.Offset) + 1,
		Details:      "The file does not parse: " + e.Message,
		Instructions: []string{"Correct the syntax at or before this line."},
	}
	if !e.Certain() {
		v.Details = "The file has a syntax error, or syntax that fixpack does not know."
	}
	return v, true
}
