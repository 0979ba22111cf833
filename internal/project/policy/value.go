package policy

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A value is a TOML value with its location in the file.
//
// The methods whose names begin with "as" convert it. If it has the wrong type,
// they add an error that says what is allowed, and return an empty result.
type value struct {
	reader   *reader
	raw      any // as toml.Unmarshal gives it; nil if the key is absent
	location location
	key      string // its key in its table, or its index in its list
	address  string // its key in reader.locations
	name     string // its dotted key for messages, such as "scoring.alpha"
}

// keyReaders holds, for each key that a table may have, the function that reads its value.
type keyReaders map[string]func(value)

func (v value) exists() bool { return v.raw != nil }

func (v value) isTable() bool {
	_, ok := v.raw.(map[string]any)
	return ok
}

func (v value) isListOfTables() bool {
	_, isList := v.raw.([]any)
	return isList && !slices.ContainsFunc(v.items(), func(item value) bool { return !item.isTable() })
}

// nested returns a value inside v. If it has no location of its own, as when it is absent, it gets v's.
func (v value) nested(key, name string, raw any) value {
	address := childAddress(v.address, key)
	at := cmp.Or(v.reader.locations[address], v.location)
	return value{reader: v.reader, raw: raw, location: at, key: key, address: address, name: name}
}

// child returns the value under key in the table v. It need not exist.
func (v value) child(key string) value {
	table, _ := v.raw.(map[string]any)
	return v.nested(key, strings.TrimPrefix(v.name+"."+key, "."), table[key])
}

// entries returns a table's values in the file's order, and nothing for any other value.
func (v value) entries() []value {
	table, _ := v.raw.(map[string]any)
	var all []value
	for _, key := range slices.Sorted(maps.Keys(table)) {
		all = append(all, v.child(key))
	}
	slices.SortStableFunc(all, func(a, b value) int { return cmp.Compare(a.location.key.start, b.location.key.start) })
	return all
}

// items returns a list's values, and nothing for any other value.
func (v value) items() []value {
	list, _ := v.raw.([]any)
	all := make([]value, len(list))
	for i, raw := range list {
		all[i] = v.nested(strconv.Itoa(i), v.name, raw)
	}
	return all
}

// fail adds an error at v.
func (v value) fail(format string, args ...any) {
	v.reader.addError(v.location.value, fmt.Sprintf(format, args...))
}

func (v value) warnAtKey(format string, args ...any) {
	v.reader.addWarning(v.location.key, fmt.Sprintf(format, args...))
}

// mustBe adds the error "NAME must be ALLOWED, not VALUE".
func (v value) mustBe(allowed string) {
	found := fmt.Sprint(v.raw)
	switch raw := v.raw.(type) {
	case string:
		found = fmt.Sprintf("%.60q", raw)
	case []any:
		found = "a list"
	case map[string]any:
		found = "a table"
	}
	v.fail("%s must be %s, not %s", v.name, allowed, found)
}

// asTable returns the entries of a table, whatever their keys are.
func (v value) asTable() []value {
	if !v.isTable() {
		v.mustBe("a table")
	}
	return v.entries()
}

// readTable passes each entry of a table to its reader, and warns of unknown keys.
func (v value) readTable(known keyReaders) {
	for _, entry := range v.asTable() {
		if read := known[entry.key]; read != nil {
			read(entry)
		} else if section := v.reader.sectionOf(entry.key); section != "" {
			entry.warnAtKey("unknown key %q is ignored; it belongs under [%s]", entry.name, section)
		} else {
			entry.warnAtKey("unknown key %q is ignored; the nearest is %q", entry.name, text.Nearest(entry.key, slices.Sorted(maps.Keys(known))))
		}
	}
}

// require reports whether v is a table with all of the named keys. If it is a
// table that lacks some, require adds an error.
func (v value) require(names ...string) bool {
	if !v.isTable() {
		return false
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return v.child(name).exists() })
	if len(missing) > 0 {
		v.fail("this entry of [[%s]] has no %s; each needs %s", v.name, strings.Join(missing, " or "), strings.Join(names, ", "))
	}
	return len(missing) == 0
}

// asList returns the items of a list. what describes the list for an error, as in "a list of rules".
func (v value) asList(what string) []value {
	if _, ok := v.raw.([]any); !ok {
		v.mustBe(what)
	}
	return v.items()
}

func (v value) asString() (string, bool) {
	s, ok := v.raw.(string)
	if !ok {
		v.mustBe("text in quotes")
	}
	return s, ok
}

// number returns v as a number, or else NaN, which is in no range.
func (v value) number() float64 {
	switch raw := v.raw.(type) {
	case int64:
		return float64(raw)
	case float64:
		return raw
	}
	return math.NaN()
}

// stringInto returns a reader for [keyReaders] that stores a string in target.
// Like the other "Into" readers, it adds an error for a bad value and leaves target as it was.
func stringInto[S ~string](target *S) func(value) {
	return func(v value) {
		if s, ok := v.asString(); ok {
			*target = S(s)
		}
	}
}

func boolInto(target *bool) func(value) {
	return func(v value) {
		if b, ok := v.raw.(bool); ok {
			*target = b
		} else {
			v.mustBe("true or false")
		}
	}
}

func numberInto(target *float64, least, most float64) func(value) {
	return func(v value) {
		if x := v.number(); least <= x && x <= most {
			*target = x
		} else {
			v.mustBe(fmt.Sprintf("a number from %v to %v", least, most))
		}
	}
}

func countInto(target *int) func(value) {
	const most = 1_000_000
	return func(v value) {
		if x := v.number(); 1 <= x && x <= most && x == math.Trunc(x) {
			*target = int(x)
		} else {
			v.mustBe(fmt.Sprintf("a whole number from 1 to %d", most))
		}
	}
}

func choiceInto[S ~string](target *S, allowed ...S) func(value) {
	return func(v value) {
		if s, ok := v.raw.(string); ok && slices.Contains(allowed, S(s)) {
			*target = S(s)
			return
		}
		quoted := make([]string, len(allowed))
		for i, s := range allowed {
			quoted[i] = strconv.Quote(string(s))
		}
		v.mustBe("one of " + strings.Join(quoted, ", "))
	}
}
