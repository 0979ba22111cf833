package patch_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/patch"
)

// The formats share one entry point, so each target only starts from the cases of its own.
func FuzzV4A(f *testing.F)           { fuzzFormat(f, patch.V4A) }
func FuzzCompact(f *testing.F)       { fuzzFormat(f, patch.Compact) }
func FuzzSearchReplace(f *testing.F) { fuzzFormat(f, patch.SearchReplace) }
func FuzzUnified(f *testing.F)       { fuzzFormat(f, patch.Unified) }

func fuzzFormat(f *testing.F, format patch.Format) {
	for _, c := range loadCases(f) {
		if spans := patch.Find(c.Patch); len(spans) > 0 && spans[0].Format == format && len(c.Before) > 0 {
			f.Add(c.Patch, c.Before[slices.Min(slices.Collect(maps.Keys(c.Before)))])
		}
	}
	f.Fuzz(func(t *testing.T, text, content string) {
		read := func(string) (string, error) { return content, nil }
		opts := patch.Options{File: "a.py", Overwrite: true}
		_, err := patch.Apply(text, read, opts)
		if err != nil && codeOf(err) == "" {
			t.Fatalf("%v is no refusal", err)
		}
		hunks, _ := patch.Check(text, read, opts)
		if refused := slices.ContainsFunc(hunks, func(h patch.Hunk) bool { return h.Refusal != nil }); refused != (err != nil) {
			t.Fatalf("Apply gave %v, but Check %+v", err, hunks)
		}
		for i, h := range hunks[:min(len(hunks), 8)] {
			if places, _ := patch.Places(text, i, read, opts); len(places) > 0 {
				if _, err := patch.PinTo(text, i, places[0], read, opts); err != nil && codeOf(err) == "" {
					t.Fatalf("PinTo gave %v, which is no refusal", err)
				}
			}
			if pinned, ok := patch.Pin(text, h.PatchLine, []string{"def pinned"}); ok && !strings.Contains(pinned, "def pinned") {
				t.Fatalf("Pin gave %q", pinned)
			}
		}
		for _, span := range patch.Find(text) {
			if span.Start > span.End || span.End > len(text) {
				t.Fatalf("Find gave %+v", span)
			}
		}
	})
}
