package setup

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/text"
)

// A draft holds the decisions that make up a policy.
type draft struct {
	// newSince is the revision to compare with, or "" for none.
	newSince    string
	scopeReason string

	linters, formatters, checks []*tool

	maxComplexity int // 0 leaves the default
	excluded      []string
	exemptions    []exemption
}

// A tool is a linter, a formatter or a test command that the project uses.
type tool struct {
	name string
	// command is nil for a linter, as fixpack knows how to run those.
	command []string
	// evidence is the file which shows that the project uses it, from the root.
	evidence string
	// files are those that it gets. patterns cover them, and are nil for a linter that gets all its usual files.
	files, patterns []string
	// isOff leaves it commented out.
	isOff bool
	// trouble says why it is off or, if it is not, which folder it leaves out.
	trouble string
}

func (t *tool) reason() string {
	found := fmt.Sprintf("%s, found in %s", t.name, text.ShowPath(t.evidence))
	switch {
	case t.isOff:
		return found + ", is left off: " + t.trouble
	case t.trouble != "":
		return found + "; " + t.trouble
	}
	return found
}

// An exemption switches a built-in rule off.
type exemption struct {
	rule string
	// patterns are the paths in which it is off, or nil for everywhere.
	patterns []string
	reason   string
}

// exempt adds an exemption. TOML allows a key only once, so those of one rule are merged.
func (d *draft) exempt(e exemption) {
	i := slices.IndexFunc(d.exemptions, func(other exemption) bool { return other.rule == e.rule })
	switch {
	case i < 0:
		d.exemptions = append(d.exemptions, e)
	case d.exemptions[i].patterns == nil:
		// It is off everywhere already.
	case e.patterns == nil:
		d.exemptions[i] = e
	default:
		earlier := &d.exemptions[i]
		added := filter(e.patterns, func(pattern string) bool { return !slices.Contains(earlier.patterns, pattern) })
		if len(added) > 0 {
			earlier.patterns = append(earlier.patterns, added...)
			earlier.reason += "; " + e.reason
		}
	}
}

// text returns the draft as a policy.toml.
func (d *draft) text() string {
	var w writer
	w.comment("fixpack's policy, first written by `fixpack init`. Commit it, and change it as you like")

	w.table("[scope]")
	w.comment(d.scopeReason)
	if d.newSince == "" {
		w.line(`# new_since = "HEAD"`)
	} else {
		w.line("new_since = " + tomlString(d.newSince))
	}

	w.table("[scoring]")
	w.comment("Fix unasked only what cannot change behaviour")
	w.line(`auto_safety = "safe"`)

	for _, t := range d.linters {
		w.tool(t, "[linters."+t.name+"]")
	}
	for _, t := range d.formatters {
		w.tool(t, "[[formatters]]")
	}
	for _, t := range d.checks {
		w.tool(t, "[[checks]]")
	}
	if d.maxComplexity > 0 {
		w.table("[gates]")
		w.comment("Ruff's max-complexity")
		w.line(fmt.Sprint("max_complexity = ", d.maxComplexity))
	}
	w.exemptions("[modes]", filter(d.exemptions, func(e exemption) bool { return e.patterns == nil }))
	if len(d.excluded) > 0 {
		w.table("[suppressions]")
		w.comment("What Ruff excludes")
		w.line("paths = " + tomlList(d.excluded))
	}
	w.exemptions("[suppressions.rules]", filter(d.exemptions, func(e exemption) bool { return e.patterns != nil }))
	return w.String()
}

// notes sums up the draft.
func (d *draft) notes() (notes []Note) {
	add := func(topic, note string) { notes = append(notes, Note{topic, text.OneLine(note)}) }
	addTools := func(topic string, tools []*tool) {
		for _, t := range tools {
			add(topic, t.reason())
		}
		if len(tools) == 0 {
			add(topic, "none found")
		}
	}
	addTools("linter", d.linters)
	addTools("formatter", d.formatters)
	addTools("tests", d.checks)
	if len(d.excluded) > 0 {
		add("excluded", text.FirstFew(d.excluded, 3)+", as in Ruff")
	}
	if d.maxComplexity > 0 {
		add("gate", fmt.Sprintf("complexity of at most %d, as in Ruff", d.maxComplexity))
	}
	var rules []string
	for _, e := range d.exemptions {
		rules = append(rules, e.rule)
	}
	if len(rules) > 0 {
		add("rules off", text.FirstFew(rules, 3)+"; the policy says where and why")
	}
	return notes
}

// A writer builds TOML with comments, which go-toml cannot write for a table that is commented out.
type writer struct{ strings.Builder }

func (w *writer) line(line string) { w.WriteString(line + "\n") }

func (w *writer) table(header string) { w.line("\n" + header) }

// comment writes a sentence, which may quote a file's name or a tool's output, on one line.
func (w *writer) comment(sentence string) {
	if sentence != "" {
		w.line("# " + strings.TrimSuffix(text.OneLine(sentence), ".") + ".")
	}
}

func (w *writer) tool(t *tool, header string) {
	lines := []string{header}
	if t.command != nil {
		lines = append(lines, "command = "+tomlList(t.command))
	}
	if t.patterns != nil {
		lines = append(lines, "files = "+tomlList(t.patterns))
	}
	w.line("")
	w.comment(t.reason())
	for line := range strings.SplitSeq(strings.Join(lines, "\n"), "\n") {
		if t.isOff {
			line = "# " + line
		}
		w.line(line)
	}
}

func (w *writer) exemptions(header string, exemptions []exemption) {
	if len(exemptions) > 0 {
		w.table(header)
	}
	for i, e := range exemptions {
		if i == 0 || e.reason != exemptions[i-1].reason {
			w.comment(e.reason)
		}
		value := `"off"`
		if e.patterns != nil {
			value = tomlList(e.patterns)
		}
		w.line(tomlString(e.rule) + " = " + value)
	}
}

// tomlList returns a list of strings: on one line if it is short, and otherwise with a line for each.
func tomlList(items []string) string {
	const maxWidth = 100
	var quoted []string
	for _, item := range items {
		quoted = append(quoted, tomlString(item))
	}
	if line := strings.Join(quoted, ", "); len(line) <= maxWidth {
		return "[" + line + "]"
	}
	return "[\n  " + strings.Join(quoted, ",\n  ") + ",\n]"
}

// tomlString quotes a string. strconv.Quote would not do, since TOML lacks some of its escapes.
func tomlString(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			quoted.WriteRune(r)
		default:
			fmt.Fprintf(&quoted, `\U%08X`, r)
		}
	}
	return `"` + quoted.String() + `"`
}
