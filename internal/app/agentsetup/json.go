package agentsetup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// A dialect says whether an agent reads JSON that has comments.
type dialect bool

const (
	strictJSON   dialect = false
	withComments dialect = true
)

// An entry is a member of an object, or an element of an array, that a JSON file is to have.
type entry struct {
	// in holds the keys that lead from the top to that object or array. Those that are missing are added.
	in []string
	// key is the member's name, or "" for an element.
	key string
	// value is JSON.
	value string
	// same, if not nil, matches the JSON of a value that does the same job, so that the entry is not needed.
	same func() *regexp.Regexp
}

// mergeJSON returns the function that adds entries to a file.
func mergeJSON(d dialect, entries ...entry) func(string) (string, error) {
	return func(src string) (string, error) {
		if strings.TrimSpace(src) == "" {
			src += "{}" + text.EOL(src)
		}
		for _, e := range entries {
			top, err := d.parse(src)
			if err != nil {
				return "", fmt.Errorf("it does not parse (%w); correct it, and run this again", err)
			}
			src, err = e.addTo(src, &top)
			if err != nil {
				return "", err
			}
		}
		return src, nil
	}
}

func (d dialect) parse(src string) (hujson.Value, error) {
	// The parser wants a line end after a last comment.
	top, err := hujson.Parse([]byte(src + "\n"))
	switch {
	case err != nil:
		return top, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	case d == strictJSON && !top.IsStandard():
		return top, errors.New("the agent takes no comment or trailing comma")
	}
	return top, nil
}

// addTo returns src, whose tree is top, with the entry.
func (e entry) addTo(src string, top *hujson.Value) (string, error) {
	at, name := top, "the whole file"
	for i, key := range e.in {
		if at.Value.Kind() != '{' {
			return "", wrongKind(name, "an object")
		}
		next := member(at, key)
		if next == nil {
			return appendChild(src, at, key, e.wrappedIn(e.in[i+1:])), nil
		}
		at = next
		name = strings.Join(e.in[:i+1], ".")
	}
	switch {
	case e.key == "" && at.Value.Kind() != '[':
		return "", wrongKind(name, "an array")
	case e.key != "" && at.Value.Kind() != '{':
		return "", wrongKind(name, "an object")
	case e.key != "" && member(at, e.key) != nil, slices.ContainsFunc(children(at), e.isSame):
		return src, nil
	}
	return appendChild(src, at, e.key, e.value), nil
}

func wrongKind(name, want string) error {
	return fmt.Errorf("%s is not %s; correct it, and run this again", name, want)
}

func (e entry) isSame(v *hujson.Value) bool {
	bare := v.Clone()
	bare.Minimize() // an entry that is commented out does no job
	return e.same != nil && e.same().Match(bare.Pack())
}

// wrappedIn returns the JSON of an object or array that holds only the entry, inside an object for each key.
func (e entry) wrappedIn(keys []string) string {
	switch {
	case len(keys) > 0:
		return fmt.Sprintf("{%q: %s}", keys[0], e.wrappedIn(keys[1:]))
	case e.key != "":
		return fmt.Sprintf("{%q: %s}", e.key, e.value)
	}
	return "[" + e.value + "]"
}

// member returns the value of an object's key, or nil. Of two with one name the last counts, as it does for the agents.
func member(object *hujson.Value, key string) *hujson.Value {
	members := object.Value.(*hujson.Object).Members
	for i, m := range slices.Backward(members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return &members[i].Value
		}
	}
	return nil
}

// children returns the values in an object or an array.
func children(parent *hujson.Value) (values []*hujson.Value) {
	switch v := parent.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			values = append(values, &v.Members[i].Value)
		}
	case *hujson.Array:
		for i := range v.Elements {
			values = append(values, &v.Elements[i])
		}
	}
	return values
}

// appendChild returns src with one more member or element at the end of parent, laid out like the text around it.
// hujson's own formatter would lay out the whole file anew, with tabs.
func appendChild(src string, parent *hujson.Value, key, value string) string {
	closing := parent.EndOffset - 1
	end := len(strings.TrimRight(src[:closing], " \t\r\n")) // after any comment
	siblings := children(parent)
	var label string
	if key != "" {
		label = fmt.Sprintf("%q: ", key)
	}
	child := layOut(src, parent, label, value)
	if isOneLine := !strings.Contains(src[parent.StartOffset:closing], "\n"); isOneLine && len(siblings) > 0 {
		child = " " + label + value
	}
	var edits []text.Edit
	if len(siblings) == 0 {
		if !strings.Contains(src[end:closing], "\n") {
			child += lineEnd(src) + indentAt(src, parent.StartOffset)
		}
	} else if last := siblings[len(siblings)-1]; last.AfterExtra == nil {
		edits = append(edits, text.Edit{Start: last.EndOffset, End: last.EndOffset, New: ","})
	} else {
		child += "," // the file has a comma after its last child
	}
	return text.Apply(src, append(edits, text.Edit{Start: end, End: end, New: child}))
}

// layOut returns a value and its label on lines of their own, indented for a child of parent.
func layOut(src string, parent *hujson.Value, label, value string) string {
	step := indentStep(src)
	indent := indentAt(src, parent.StartOffset) + step
	var b bytes.Buffer
	if err := json.Indent(&b, []byte(value), indent, step); err != nil {
		panic(err) // the values are constants
	}
	return strings.ReplaceAll("\n"+indent+label+b.String(), "\n", lineEnd(src))
}

var indentedKey = lazy.Regexp(`(?m)^([ \t]+)"`)

// indentStep returns one level of a file's indentation.
func indentStep(src string) string {
	if match := indentedKey().FindStringSubmatch(src); match != nil {
		return match[1]
	}
	return "  "
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(src string, offset int) string { return text.Indent(src[text.LineStart(src, offset):]) }

// lineEnd returns the line end for new lines. A lone CR would not end a comment.
func lineEnd(src string) string {
	if text.EOL(src) == "\r\n" {
		return "\r\n"
	}
	return "\n"
}
