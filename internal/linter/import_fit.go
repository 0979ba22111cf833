package linter

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/sarif"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
)

// fit places a report's problems in a file that may have changed since, and returns one finding for each.
// isStale says that a fix was withheld, or that the text has changed. artifact is the report's record of the file, or nil.
//
// A fix is kept on one of three grounds:
//   - The artifact's hash or contents are those of the text.
//   - The report quotes all the text that the fix changes, and that is still in its place.
//   - The file is older than the report, and nothing that the report says of it is untrue. Age alone is not
//     enough, since copying a report makes it look new.
func fit(pl *placer, problems []*problem, artifact *sarif.Artifact, isOlder bool) (findings []analysis.Finding, isStale bool) {
	for _, p := range problems {
		f, err := pl.place(p)
		if err != nil {
			f.Start = text.NewMapper(pl.Text).LineStart(max(p.place.Region.StartLine-1, 0))
			f.End = f.Start
			f.Advice = []string{"The file no longer has the place that the report names."}
		}
		isStale = isStale || err != nil || pl.contradicts(p, f)
		findings = append(findings, f)
	}
	isSame := isOlder && !isStale
	if artifact != nil {
		if matches, known := artifact.Matches(pl.Text); known {
			isSame = matches
			isStale = !matches
		}
	}
	for n := range findings {
		f := &findings[n]
		if f.Fix != nil && !isSame && !pl.quotesEdits(problems[n], f.Fix.Edits) {
			f.Fix = nil
			f.Advice = []string{"The report's fix is not offered, because the file may have changed since the report was made."}
			isStale = true
		}
	}
	return findings, isStale
}

// isUnchangedSince reports whether the file at abs holds src, and has not changed since a time.
func isUnchangedSince(abs, src string, since time.Time) bool {
	if !isOnThisMachine(abs) {
		return false
	}
	info, ok := statIfHolding(abs, src)
	return ok && info.ModTime().Before(since) && system.StatusChanged(abs).Before(since)
}

// statIfHolding describes the file at name, if it is a regular file with these contents.
func statIfHolding(name, contents string) (info fs.FileInfo, ok bool) {
	if info, err := os.Stat(name); err != nil || !system.IsRegular(info.Mode()) || info.Size() != int64(len(contents)) {
		return nil, false
	}
	if data, err := os.ReadFile(name); err != nil || string(data) != contents {
		return nil, false
	}
	// The times are taken after the read, so that they cannot be those of an earlier text.
	info, err := os.Stat(name)
	return info, err == nil
}

// quotedRegions returns the regions whose text a problem gives.
func (p *problem) quotedRegions() []sarif.Region {
	regions := []sarif.Region{p.place.Region}
	if p.place.ContextRegion != nil {
		regions = append(regions, *p.place.ContextRegion)
	}
	_, replacements := p.localFix()
	for _, replacement := range replacements {
		regions = append(regions, replacement.DeletedRegion)
	}
	return slices.DeleteFunc(regions, func(r sarif.Region) bool { return strings.TrimSpace(r.Snippet.String()) == "" })
}

// quotesEdits reports whether each edit lies in text that the problem quotes, and that is still in its place.
func (pl *placer) quotesEdits(p *problem, edits []analysis.Edit) bool {
	var quoted []span
	for _, region := range p.quotedRegions() {
		at, _, err := pl.find(p.report, region)
		if err != nil {
			continue
		}
		// Some tools quote the whole lines of a region.
		snippet := withLF(region.Snippet.String())
		switch lines := at.lines(pl.Text); {
		case withLF(lines.in(pl.Text)) == text.TrimEOL(snippet):
			quoted = append(quoted, span{lines.start, text.NextLine(pl.Text, lines.end)})
		case withLF(at.in(pl.Text)) == snippet && !splitsWord(pl.Text, at.start) && !splitsWord(pl.Text, at.end):
			quoted = append(quoted, at)
		}
	}
	for _, edit := range edits {
		if !slices.ContainsFunc(quoted, func(s span) bool { return s.start <= edit.Start && edit.End <= s.end }) {
			return false
		}
	}
	return true
}

var twoLetters = lazy.Regexp(`^\w\w$`)

// splitsWord reports whether offset is inside a name, as when a quoted "log" has become "logger".
func splitsWord(src string, offset int) bool {
	return offset > 0 && offset < len(src) && twoLetters().MatchString(src[offset-1:offset+1])
}

// contradicts reports whether a problem says something of its place, f's, that is not true of the text.
func (pl *placer) contradicts(p *problem, f analysis.Finding) bool {
	for _, region := range p.quotedRegions() {
		at, _, err := pl.find(p.report, region)
		if err != nil {
			return true
		}
		// A snippet can be more or less than its region, but it is at least near.
		snippet := strings.TrimSpace(withLF(region.Snippet.String()))
		if !strings.Contains(withLF(at.lines(pl.Text).in(pl.Text)), snippet) && !strings.Contains(snippet, withLF(at.in(pl.Text))) {
			return true
		}
	}
	return f.Fix != nil && lacksQuotedName(pl.Text, f)
}

// quotedSubject matches the quoted name that a message is about, and captures its last part: "path" in
// "`os.path` imported but unused", and "x" in "Local variable `x` is never used". Other quoted names
// need not be in the text, since messages also quote what to write instead.
var quotedSubject = lazy.Regexp("^[`'\"](?:\\w+\\.)*(\\w+)[`'\"] |[`'\"](\\w+)[`'\"] is ")

// lacksQuotedName reports whether the name that a finding's message is about is missing from the finding's lines.
func lacksQuotedName(src string, f analysis.Finding) bool {
	match := quotedSubject().FindStringSubmatch(f.Message)
	return match != nil && !strings.Contains(span{f.Start, f.End}.lines(src).in(src), match[1]+match[2])
}
