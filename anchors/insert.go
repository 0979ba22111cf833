package anchors

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Insert returns src with markers around the derived anchors that are named, or
// around all of them if none is. It adds only lines of comment, and in Go the blank
// lines that keep those out of doc comments. A scope is left unmarked if it shares
// its first line with other code, or if a comment there could change the program
// or what gofmt makes of it. A file with no grammar is left as it is.
func Insert(path, src string, names ...string) string {
	return editLines(src, func(src string) string {
		o := readOutline(path, src)
		wanted := o.choose(names, func(r region) bool { return !r.Marked && o.file != nil && o.canMark(r) })
		// A marker that lands in JSX text or a here-document is no comment, and only the grammar
		// can tell. So the result is parsed, and the insertion is repeated without such markers.
		for len(wanted) > 0 {
			marked := o.withMarkers(wanted)
			valid := o.validIn(readOutline(path, marked), wanted)
			if len(valid) == len(wanted) {
				return marked
			}
			wanted = valid
		}
		return src
	})
}

// Remove returns src without the markers of the anchors that are named. If none is,
// it undoes [Insert]: it removes the markers whose anchors will be derived again,
// and keeps those that someone has named. Like Insert, it needs a grammar.
func Remove(path, src string, names ...string) string {
	return editLines(src, func(src string) string {
		o := readOutline(path, src)
		isRemovable := func(r region) bool { return o.canUnmark(r) && (len(names) > 0 || o.hasDerivedName(r)) }
		deleted := map[int]bool{}
		for _, r := range o.choose(names, isRemovable) {
			first, last := r.Line-1, r.EndLine-1
			deleted[first] = true
			deleted[last] = true
			for _, padding := range []int{first + 1, last - 1} {
				if o.padsMarkers() && o.lines.LineText(padding) == "" {
					deleted[padding] = true
				}
			}
		}
		var out strings.Builder
		for n, line := range text.Lines(src) {
			if !deleted[n] {
				out.WriteString(line)
			}
		}
		return out.String()
	})
}

// editLines calls edit on src without a BOM and with a final newline. The result has
// a BOM and a final newline only if src had them. A blank file is left as it is.
func editLines(src string, edit func(string) string) string {
	body := strings.TrimPrefix(src, text.BOM)
	bom := src[:len(src)-len(body)]
	if strings.TrimSpace(body) == "" {
		return src
	}
	if text.TrimEOL(body) != body {
		return bom + edit(body)
	}
	return bom + text.TrimEOL(edit(body+text.EOL(body)))
}

// choose returns the named regions that accept is true for. With no names, it considers all regions.
func (o *outline) choose(names []string, accept func(region) bool) (chosen []region) {
	named := map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	for _, r := range o.regions {
		if (len(names) == 0 || named[r.Name]) && accept(r) {
			chosen = append(chosen, r)
		}
	}
	return chosen
}

// canMark reports whether markers can go around r without changing the program or its formatting.
func (o *outline) canMark(r region) bool {
	if r.subject != wholeFile && !o.beginsLine(o.scopes[r.subject].Start) {
		return false
	}
	if r.subject != wholeFile && o.padsMarkers() && !o.isSetApart(r) {
		return false
	}
	return o.canInsertAbove(o.startMarkerLine(r)) && o.canInsertAbove(r.EndLine)
}

// isSetApart reports whether r's scope is at the top level, with a gap above and below it.
// Where markers are padded, only such a scope can be marked. With no gap, its END marker would
// become the doc comment of what follows, or gofmt would align neighbouring one-line
// definitions differently. Inside a function, gofmt may remove the padding.
func (o *outline) isSetApart(r region) bool {
	isGap := func(line int, allowed string) bool {
		if line < 0 || line > o.lastLine() {
			return true
		}
		return strings.Trim(o.lines.LineText(line), allowed) == "" || o.isMarker(line)
	}
	above, below := o.startMarkerLine(r)-1, r.EndLine
	return o.scopes[r.subject].Parent == topLevel && isGap(below, " \t)") && isGap(above, " \t")
}

// canUnmark reports whether r has markers, and each is a line that can be deleted whole.
func (o *outline) canUnmark(r region) bool {
	isOwnLine := func(line int) bool {
		first, ok := o.commentEndingOn(line)
		return ok && first == line && o.canInsertAbove(line)
	}
	return r.Marked && isOwnLine(r.Line-1) && isOwnLine(r.EndLine-1)
}

// canInsertAbove reports whether a new line can go above line without splitting a
// comment, or following a line that ends in a backslash.
func (o *outline) canInsertAbove(line int) bool {
	start := o.lines.LineStart(line)
	if comment, ok := o.commentAt(start); ok && comment.Start < start {
		return false
	}
	return line == 0 || !strings.HasSuffix(strings.TrimSpace(o.lines.LineText(line-1)), `\`)
}

// startMarkerLine returns the line that r's START marker goes above.
func (o *outline) startMarkerLine(r region) int {
	if r.subject != wholeFile {
		return o.topLine(o.scopes[r.subject])
	}
	// Tools look for licences and pragmas in a file's first comments. So the file's marker
	// goes below those, unless they document what follows them.
	preamble := o.preambleLines()
	afterComments := o.skipComments(preamble)
	if o.padsMarkers() {
		endsInBlankLine := afterComments > preamble && afterComments < o.lastLine() && o.lines.LineText(afterComments) == ""
		if endsInBlankLine {
			return afterComments + 1
		}
		return preamble
	}
	documentsFirstScope := len(o.regions) > 1 && o.regions[1].span.Start < o.lines.LineStart(afterComments)
	if documentsFirstScope {
		return preamble
	}
	return afterComments
}

// skipComments returns the first line, from line on, that does not begin with a comment. It stops at a marker too.
func (o *outline) skipComments(line int) int {
	for {
		comment, ok := o.commentAt(o.lines.LineStart(line))
		if !ok || strings.Contains(o.text[comment.Start:comment.End], markerKeyword) {
			return line
		}
		line = o.lines.Line(comment.End-1) + 1
	}
}

// padsMarkers reports whether a blank line goes between each marker and what it marks,
// so that the marker is not taken for a doc comment.
func (o *outline) padsMarkers() bool { return o.language.AdjacentCommentsAreDocs }

// withMarkers returns the text with markers around regions, which are in order.
func (o *outline) withMarkers(regions []region) string {
	above := map[int][]string{}
	for _, r := range slices.Backward(regions) {
		if o.padsMarkers() {
			above[r.EndLine] = append(above[r.EndLine], "")
		}
		above[r.EndLine] = append(above[r.EndLine], o.markerText(r, endSuffix))
	}
	for _, r := range regions {
		top := o.startMarkerLine(r)
		above[top] = append(above[top], o.markerText(r, startSuffix))
		if o.padsMarkers() {
			above[top] = append(above[top], "")
		}
	}
	return o.withLines(above)
}

// withLines returns the text with the lines of above[n] added above line n. Each gets the line
// ending of the line before it. In a file with mixed endings, a CR and then an empty line's LF
// would otherwise read as one CRLF.
func (o *outline) withLines(above map[int][]string) string {
	var out strings.Builder
	eol := text.EOL(o.text)
	for n, line := range append(text.Lines(o.text), "") {
		for _, added := range above[n] {
			out.WriteString(added + eol)
		}
		out.WriteString(line)
		eol = text.EOL(line)
	}
	return out.String()
}

func (o *outline) markerText(r region, suffix string) string {
	indent := ""
	if r.subject != wholeFile {
		indent = o.indent(r.Line - 1)
	}
	body := "=== " + markerKeyword + " " + r.Name + suffix + " ==="
	return indent + o.language.PortableComment(o.path, body)
}

// validIn returns those of wanted whose markers work in after, which is the outline of the
// text with the markers added. If all do, but the file has a new syntax error or a new
// problem with its markers, it returns none.
func (o *outline) validIn(after *outline, wanted []region) []region {
	scopeOf := map[string]string{}
	for _, r := range after.regions {
		if after.canUnmark(r) && after.hasDerivedName(r) {
			scopeOf[r.Name] = r.Scope
		}
	}
	for _, p := range after.problems {
		delete(scopeOf, p.Name)
	}
	valid := slices.DeleteFunc(slices.Clone(wanted), func(r region) bool {
		scope, ok := scopeOf[r.Name]
		return !ok || scope != r.Scope
	})
	if len(valid) < len(wanted) {
		return valid
	}
	if _, broke := syntax.Broke(o.file, after.file); broke || len(after.problems) > len(o.problems) {
		return nil
	}
	return valid
}
