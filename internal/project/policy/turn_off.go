package policy

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// IsOff reports whether the mode of the rule with that ID, fixpack's or a linter's, is "off".
func (p *Policy) IsOff(rule string) bool {
	if p.hasRule(rule) {
		return p.Packs.Mode(rule) == packs.Off
	}
	return p.Packs.LinterMode(rule) == packs.Off
}

// TurnOff returns src, the text of a policy file, with the mode of a rule set to "off". src may be empty, or be a
// pyproject.toml that has no policy yet. The rest of the text stays as it is, comments and layout included.
//
// TOML has many ways to write a table, so each edit that may suit is tried, and the result is read again to check it.
func TurnOff(file, src, rule string) (string, error) {
	before, ok := readModes(file, src)
	if !ok {
		return "", ErrorOf(before.top.reader.problems)
	}
	pol, problems := ParseNamed(file, src)
	if pol == nil && before.own.exists() {
		return "", ErrorOf(problems)
	}
	for _, edit := range before.editsToTurnOff(rule, cmp.Or(pol, Default())) {
		after := text.Apply(src, []text.Edit{edit})
		if result, _ := ParseNamed(file, after); result != nil && result.IsOff(rule) && OnlyTurnsOff(file, src, after) {
			return after, nil
		}
	}
	return "", fmt.Errorf("%s could not be edited safely; set %q = \"off\" under [modes] by hand", text.ShowPath(file), rule)
}

// OnlyTurnsOff reports whether two texts of a policy file hold the same, but for modes that are "off" in the second.
func OnlyTurnsOff(file, before, after string) bool {
	a, okBefore := readModes(file, before)
	b, okAfter := readModes(file, after)
	if !okBefore || !okAfter || !b.modes.isTable() {
		return false
	}
	// The second is given the first's modes, and must then be the first.
	newModes := b.modes.raw.(map[string]any)
	oldModes, _ := a.modes.raw.(map[string]any)
	for name, mode := range maps.Clone(newModes) {
		if mode != string(packs.Off) {
			continue
		}
		delete(newModes, name)
		if old, ok := oldModes[name]; ok {
			newModes[name] = old
		}
	}
	return reflect.DeepEqual(withoutEmpty(a.top.raw, a.keys), withoutEmpty(b.top.raw, b.keys))
}

// withoutEmpty removes the tables along a path of keys that hold nothing, and returns the top table.
func withoutEmpty(raw any, keys []string) map[string]any {
	table, _ := raw.(map[string]any)
	if len(keys) > 0 {
		if inner, ok := table[keys[0]].(map[string]any); ok && len(withoutEmpty(inner, keys[1:])) == 0 {
			delete(table, keys[0])
		}
	}
	return table
}

// A modesTable is a policy file, with the place that its [modes] has or would have.
type modesTable struct {
	src string
	// top is the file's table, and own is the one that holds the policy's sections.
	top, own, modes value
	// keys lead from top to modes.
	keys []string
}

// readModes reports false if src is not valid TOML.
func readModes(file, src string) (modesTable, bool) {
	r := newReader(file, ".", src)
	top, ok := r.decode()
	top.reader = r
	t := modesTable{src: src, top: top, own: top, keys: []string{"modes"}}
	if own := top.child("tool").child("fixpack"); own.exists() || path.Base(file) == Pyproject {
		t.own = own
		t.keys = []string{"tool", "fixpack", "modes"}
	}
	t.modes = t.own.child("modes")
	return t, ok
}

// editsToTurnOff returns edits of which one should turn a rule off, the neatest first.
func (t modesTable) editsToTurnOff(rule string, pol *Policy) (edits []text.Edit) {
	eol := text.EOL(t.src)
	setting := strconv.Quote(rule) + ` = "off"` // an ID has no character that TOML and Go escape differently
	insert := func(at int, s string) { edits = append(edits, text.Edit{Start: at, End: at, New: s}) }
	// intoBraces adds to an inline table, which may be empty.
	intoBraces := func(table value, entry string) {
		if brace := strings.IndexByte(t.src[table.location.key.end:], '{'); brace >= 0 {
			insert(table.location.key.end+brace+1, " "+entry+" ")
			insert(table.location.key.end+brace+1, " "+entry+",")
		}
	}
	entries := t.modes.entries()
	for _, entry := range entries {
		if named := pol.resolveAll(entry.key); len(named) == 1 && strings.EqualFold(named[0], rule) {
			edits = append(edits, text.Edit{Start: entry.location.value.start, End: entry.location.value.end, New: `"off"`})
		}
	}
	switch {
	case len(entries) > 0:
		last := entries[len(entries)-1].location
		// What stands before the last key is its indent, and the start of a dotted key.
		lead := t.src[text.LineStartAfterBOM(t.src, last.key.start):last.key.start]
		insert(text.LineEnd(t.src, last.value.end), eol+lead+setting)
		insert(last.value.end, ", "+setting)
		insert(last.value.end, ", modes."+setting)
	case t.modes.exists():
		insert(text.LineEnd(t.src, t.modes.location.key.end), eol+setting)
		intoBraces(t.modes, setting)
	default:
		for _, at := range []int{t.endOfOwnTables(), len(t.src)} {
			insert(at, separatorAt(t.src[:at])+"["+strings.Join(t.keys, ".")+"]"+eol+setting+eol)
		}
		intoBraces(t.own, "modes = { "+setting+" }")
	}
	return edits
}

// endOfOwnTables returns the end of the policy's last line in a file that goes on with other tools' tables, or else the end of the file.
func (t modesTable) endOfOwnTables() int {
	locations := t.top.reader.locations
	last := -1
	for address, at := range locations {
		if strings.HasPrefix(address+"\x00", t.own.address+"\x00") {
			last = max(last, at.key.start)
		}
	}
	end := len(t.src)
	for _, at := range locations {
		line := text.LineStart(t.src, at.key.start)
		if last >= 0 && line > last && strings.HasPrefix(strings.TrimSpace(t.src[line:at.key.start]), "[") {
			end = min(end, line)
		}
	}
	// The blank lines and comments above the next table belong to that one.
	for end > 0 && end < len(t.src) {
		above := text.LineStart(t.src, len(text.TrimEOL(t.src[:end])))
		if line := strings.TrimSpace(t.src[above:end]); line != "" && line[0] != '#' {
			break
		}
		end = above
	}
	return end
}

// separatorAt returns the line ends that leave one blank line between a text and a new table.
func separatorAt(above string) string {
	eol := text.EOL(above)
	lines := text.Lines(strings.TrimPrefix(above, text.BOM))
	switch {
	case len(lines) == 0:
		return ""
	case text.TrimEOL(above) == above:
		return eol + eol
	case strings.TrimSpace(lines[len(lines)-1]) == "":
		return ""
	}
	return eol
}
