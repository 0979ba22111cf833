package parse

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

const compactSyntax = `["first line", count, "last line", "replacement"]`

// A rowReader feeds rows to a JSON decoder one at a time, so that it reads no further than it must.
type rowReader struct {
	p       *parser
	next    int
	pending string
	// limit is the number of bytes after which no further row is read.
	limit int
	// fed counts the bytes that have been read.
	fed int
}

func (r *rowReader) Read(buffer []byte) (int, error) {
	if r.pending == "" {
		if r.next == len(r.p.rows) || r.limit <= 0 {
			return 0, io.EOF
		}
		r.pending = r.p.rows[r.next].text + "\n"
		r.limit -= len(r.pending)
		r.next++
	}
	n := copy(buffer, r.pending)
	r.pending = r.pending[n:]
	r.fed += n
	return n, nil
}

// opensCompact reports whether the JSON at the next row begins as compact blocks do.
// Other JSON in an answer is prose.
func (p *parser) opensCompact() bool {
	const enoughBytes, enoughTokens = 512, 8
	if line := p.line(); line == "" || line[0] != '[' && line[0] != '{' {
		return false
	}
	decoder := json.NewDecoder(&rowReader{p: p, next: p.at, limit: len(p.line()) + enoughBytes})
	letters := ""
	for range enoughTokens {
		token, err := decoder.Token()
		if err != nil {
			return p.isBrokenCompact(letters, err)
		}
		letters += tokenLetter(token)
		switch strings.TrimLeft(letters, "[") {
		// A block starts with a string, a number and a string. Either string may happen to be "path" or "blocks".
		case "s0s", "s0b", "s0p", "b0s", "p0s", "b0b", "p0p", "b0p", "p0b":
			return true
		// An object starts with {"blocks": [[ or with {"path": "...", "blocks".
		case "{b[[", "{psb", "{ppb", "{pbb":
			return true
		case "{b[]", "s0]", "s00":
			return false
		}
	}
	return false
}

// isBrokenCompact reports whether JSON that failed within its first tokens was meant as compact blocks.
// letters describes the tokens before the error.
func (p *parser) isBrokenCompact(letters string, err error) bool {
	letters = strings.TrimLeft(letters, "[")
	if letters == "s0" {
		return true
	}
	ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || p.at == len(p.rows)-1
	startsObject := strings.HasPrefix(letters, "{p") || strings.HasPrefix(letters, "{b")
	startsBlock := strings.HasPrefix(p.line(), `["`) && len(letters) < 2
	if ended && (startsObject || startsBlock) {
		return true
	}
	// Unescaped quotes in the first line hide the count from the decoder.
	_, rest, _ := strings.Cut(p.line(), `", `)
	afterCount := strings.TrimLeft(rest, "0123456789")
	return strings.HasPrefix(p.line(), `["`) && afterCount != rest && strings.HasPrefix(afterCount, `, "`)
}

// tokenLetter abbreviates a JSON token: p for "path", b for "blocks", s for any other string,
// a bracket as itself, and 0 for anything else.
func tokenLetter(token json.Token) string {
	switch token := token.(type) {
	case json.Delim:
		return token.String()
	case string:
		if token == "path" || token == "blocks" {
			return token[:1]
		}
		return "s"
	}
	return "0"
}

// A compactReader decodes JSON values, and knows which row it has reached.
type compactReader struct {
	rows    *rowReader
	decoder *json.Decoder
	// fedBefore is how much of rows had been read when the decoder began.
	fedBefore int
}

func newCompactReader(rows *rowReader) compactReader {
	decoder := json.NewDecoder(rows)
	decoder.UseNumber()
	return compactReader{rows, decoder, rows.fed}
}

func (p *parser) readCompact() *refusal.Error {
	open := p.at
	target, targetErr := p.above.target, p.above.err
	rows := &rowReader{p: p, next: p.at, limit: p.size + len(p.rows)}
	for {
		r := newCompactReader(rows)
		value, err := r.readValue(0)
		p.at = rows.next
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return cutOff(open, "this compact block", "its bracket")
		}
		if err != nil {
			return syntaxError(p.at-1, "this compact block is not JSON (%s): write %s, with \\n and \\\" inside strings", refusal.Show(err.Error()), compactSyntax)
		}
		if err := p.checkDecoded(value); err != nil {
			return err
		}
		if err := p.addBlocks(value, target); err != nil {
			return err
		}
		if p.sections[len(p.sections)-1].Path != target.Path {
			targetErr = nil // the object has a path of its own
		}
		// More may follow on the same row, after a comma or not.
		buffered, _ := io.ReadAll(r.decoder.Buffered())
		rest := strings.TrimLeft(string(buffered)+rows.pending, " \t,")
		if rest == "" || rest[0] != '[' && rest[0] != '{' {
			return targetErr
		}
		rows.pending = rest
	}
}

// checkDecoded refuses a value in which the decoder has put U+FFFD for bytes or escapes that are not valid.
func (p *parser) checkDecoded(v jsonValue) *refusal.Error {
	decoded, _ := v.token.(string)
	written := p.rows[v.row].text
	if strings.Contains(decoded, "\uFFFD") && !hasReplacementChar(written) {
		return refusal.New(refusal.Encoding, v.row+1, "this compact block has bytes that are not UTF-8, or half of a \\u pair: save the patch as UTF-8")
	}
	for _, item := range v.items {
		if err := p.checkDecoded(item); err != nil {
			return err
		}
	}
	return nil
}

// hasReplacementChar reports whether JSON text has U+FFFD itself, or an escape for it.
func hasReplacementChar(written string) bool {
	return strings.Contains(written, "\uFFFD") || strings.Contains(strings.ToLower(written), `\ufffd`)
}

// A jsonValue is a JSON value with the rows on which it starts and ends. An object's items are its keys and values in turn.
type jsonValue struct {
	token       json.Token
	items       []jsonValue
	row, endRow int
	// start and end are the byte offsets of an array or object in the answer.
	start, end int
}

func (r compactReader) readValue(depth int) (jsonValue, error) {
	const deepest = 8
	token, err := r.decoder.Token()
	v := jsonValue{token: token, row: r.rows.next - 1}
	if _, opens := token.(json.Delim); err != nil || !opens {
		return v, err
	}
	v.start = r.offset() - len("[")
	if depth > deepest {
		return v, errors.New("nested too deeply")
	}
	for r.decoder.More() {
		item, err := r.readValue(depth + 1)
		if err != nil {
			return v, err
		}
		v.items = append(v.items, item)
	}
	_, err = r.decoder.Token()
	v.endRow = r.rows.next - 1
	v.end = r.offset()
	return v, err
}

// offset returns the byte offset in the answer just after the last token.
func (r compactReader) offset() int {
	unread := len(r.rows.pending) + r.rows.fed - r.fedBefore - int(r.decoder.InputOffset())
	current := r.rows.p.rows[r.rows.next-1]
	return current.offset + len(current.text) + len("\n") - unread
}

// addBlocks adds a block, an object of blocks, or an array of either.
func (p *parser) addBlocks(v jsonValue, target Target) *refusal.Error {
	switch {
	case v.token == json.Delim('{'):
		return p.addObject(v, target)
	case len(v.items) == 0:
		return syntaxError(v.row, "expected a compact block: %s", compactSyntax)
	case len(v.items[0].items) > 0:
		for _, item := range v.items {
			if err := p.addBlocks(item, target); err != nil {
				return err
			}
		}
		return nil
	}
	h, err := readCompactBlock(v)
	p.sections = append(p.sections, &Section{Format: Compact, PatchLine: v.row + 1, Target: target, Hunks: []*hunk.Hunk{h}})
	return err
}

func (p *parser) addObject(v jsonValue, target Target) *refusal.Error {
	blocks := jsonValue{row: v.row}
	for i := 0; i+1 < len(v.items); i += 2 {
		key, item := v.items[i].token, v.items[i+1]
		if path, ok := item.token.(string); ok && key == "path" {
			target = Target{Path: path}
		} else if key == "blocks" && blocks.token == nil {
			blocks = item
		} else if key == "blocks" || key == "path" {
			return syntaxError(item.row, `an object has one "path", a string, and one list of "blocks"`)
		}
	}
	return p.addBlocks(blocks, target)
}

func readCompactBlock(v jsonValue) (*hunk.Hunk, *refusal.Error) {
	const countAt = 1
	if len(v.items) != 4 && len(v.items) != 5 {
		return nil, syntaxError(v.row, "a compact block has 4 elements, or 5 with a hash, not %d: %s", len(v.items), compactSyntax)
	}
	var texts [5]string
	for i, item := range v.items {
		var ok bool
		texts[i], ok = item.token.(string)
		if !ok && i != countAt {
			return nil, syntaxError(item.row, "element %d of this compact block must be a string: %s", i+1, compactSyntax)
		}
	}
	number, _ := v.items[countAt].token.(json.Number)
	count, err := strconv.ParseUint(string(number), 10, 30)
	block := &hunk.CompactBlock{First: texts[0], Last: texts[2], Count: int(count), Hash: strings.ToLower(texts[4])}
	switch {
	case err != nil:
		return nil, syntaxError(v.row, "the count of a compact block is a whole number, 0 or more: %s", compactSyntax)
	case strings.ContainsAny(block.First+block.Last, "\r\n"):
		return nil, syntaxError(v.row, "the first and last line of a compact block are one line each, with no \\n")
	case len(v.items) == 5 && (len(block.Hash) != hunk.HashLength || strings.Trim(block.Hash, "0123456789abcdef") != ""):
		return nil, syntaxError(v.row, "the fifth element of a compact block is a hash of %d hex digits: leave it out unless you computed it", hunk.HashLength)
	}
	return &hunk.Hunk{
		PatchLine: v.row + 1, PatchEndLine: v.endRow + 1, JSONStart: v.start, JSONEnd: v.end,
		Compact: block, Lines: hunk.Append(nil, hunk.Add, splitLines(texts[3])),
	}, nil
}
