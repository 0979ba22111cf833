package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/text"
)

// linterName is what a key under [linters] must look like, since it becomes a part of IDs.
var linterName = regexp.MustCompile(`^[A-Za-z0-9_]+(-[A-Za-z0-9_]+)*$`)

func linterKeys(l *Linter, enabled *bool) keyReaders {
	return keyReaders{
		"enabled": boolInto(enabled),
		"args":    func(v value) { l.Args = v.asArguments() },
		"command": commandInto(&l.Command),
		"format":  choiceInto(&l.Format, "sarif", "rdjson"),
		"columns": choiceInto(&l.Columns, "bytes", "code-points", "utf-16"),
		"files":   filesInto(&l.files),
		"timeout": secondsInto(&l.Timeout),
	}
}

// readLinters reads [linters]. A value of the wrong type gets only a warning, as under [[formatters]]
// and [severity]: these keys were once unknown ones, and a policy that has them must still open.
func (r *reader) readLinters(v value) {
	if !v.isTable() {
		v.warnAtKey("%q is ignored, as it is not a table; give each linter a table, as in [linters.ruff]", v.name)
		return
	}
	for _, entry := range v.entries() {
		if !entry.isTable() {
			entry.warnAtKey("%q is ignored, as it is not a table; give each linter a table, as in [linters.ruff]", entry.name)
			continue
		}
		r.readLinter(entry)
	}
}

func (r *reader) readLinter(table value) {
	l := &Linter{Name: table.key, Dir: r.policy.dir, Timeout: DefaultLinterTimeout}
	enabled := true
	table.readTable(linterKeys(l, &enabled))
	if err := r.policy.checkLinterName(l.Name); err != nil {
		table.fail("%v", err)
		return
	}
	switch {
	case catalog.Named(l.Name) != nil:
		checkKnownLinter(table)
	case enabled || table.child("command").exists():
		checkOtherLinter(table, l)
	}
	r.policy.declared = append(r.policy.declared, l)
	if enabled {
		r.policy.Linters = append(r.policy.Linters, l)
	}
}

// checkLinterName returns an error if a linter of that name could not be told from the policy's other linters and rules.
func (p *Policy) checkLinterName(name string) error {
	if !linterName.MatchString(name) {
		return fmt.Errorf(`the name of a linter must be letters, digits, "_" and "-", as in [linters.zizmor], not %q`, name)
	}
	prefix := catalog.Prefix(name)
	for _, other := range p.linterNames() {
		if other != name && !slices.Contains(p.imported, other) && prefixesCollide(prefix, catalog.Prefix(other)) {
			return fmt.Errorf("the IDs of linter %q would begin with %s-, and be taken for those of %q; write [linters.%s] if you mean that one, or else choose another name, such as %q",
				name, prefix, other, other, "my_"+strings.ReplaceAll(name, "-", "_"))
		}
	}
	return p.checkPrefixIsFree(name)
}

// checkPrefixIsFree returns an error if the IDs of a linter's rules could be taken for a built-in rule or one of the project's own.
func (p *Policy) checkPrefixIsFree(name string) error {
	prefix := catalog.Prefix(name)
	for _, rule := range p.Rules {
		if !prefixesCollide(prefix, strings.ToUpper(rule.ID)) {
			continue
		}
		remedy := "give the linter another name"
		if catalog.Named(name) != nil {
			remedy = "give that rule another id"
		}
		return fmt.Errorf("the IDs of linter %q would begin with %s-, and be taken for the rule %s; %s", name, prefix, rule.ID, remedy)
	}
	return nil
}

// prefixesCollide reports whether one is the other, or the other up to a hyphen.
func prefixesCollide(a, b string) bool {
	return strings.HasPrefix(a+"-", b+"-") || strings.HasPrefix(b+"-", a+"-")
}

// checkKnownLinter refuses the settings that only another tool can have.
func checkKnownLinter(table value) {
	for _, key := range []string{"format", "columns"} {
		if setting := table.child(key); setting.exists() {
			setting.fail("%s cannot be set, as fixpack knows how to read %s's report; remove it", setting.name, table.key)
		}
	}
	for _, argument := range slices.Concat(table.child("command").items(), table.child("args").items()) {
		if argument.holds(FilesPlaceholder) || argument.holds(FilePlaceholder) {
			argument.fail("%s cannot name the files, as fixpack passes them to %s itself; remove %q", argument.name, table.key, argument.raw)
		}
	}
}

// checkOtherLinter checks that the table of a tool that fixpack does not know says how to run it.
func checkOtherLinter(table value, l *Linter) {
	command := table.child("command")
	if !command.exists() {
		table.fail("%s; any other needs command, format and files", describeUnknownLinter(l.Name))
		return
	}
	if len(l.Command) > 0 && !slices.Contains(l.Command[1:], FilesPlaceholder) {
		command.fail(`%s needs %q as an argument of its own, where the files go, as in [%q, %[2]q]`, command.name, FilesPlaceholder, l.Name)
	}
	if !table.child("format").exists() {
		table.fail(`[%s] has no format; add format = "sarif" or format = "rdjson", whichever the command prints`, table.name)
	}
	if !table.child("files").exists() {
		table.fail(`[%s] has no files; list those that it checks, as in files = ["*.yml"]`, table.name)
	}
	if args := table.child("args"); args.exists() {
		args.fail("%s is only for the linters that fixpack knows; put the arguments in command", args.name)
	}
}

func describeUnknownLinter(name string) string {
	return fmt.Sprintf("unknown linter %q; the nearest is %q, of %s", name, nearestTool(name), strings.Join(catalog.Names(), ", "))
}

// nearestTool returns the known tool that a mistyped or shortened name most likely means.
func nearestTool(name string) string {
	for _, tool := range catalog.Tools() {
		if strings.EqualFold(name, tool.Prefix) {
			return tool.Name
		}
	}
	return text.Nearest(name, catalog.Names())
}

func formatterKeys(f *Formatter) keyReaders {
	return keyReaders{
		"command": commandInto(&f.Command),
		"files":   filesInto(&f.files),
		"timeout": secondsInto(&f.Timeout),
	}
}

func (r *reader) readFormatters(v value) {
	if !v.isListOfTables() {
		v.warnAtKey("%q is ignored, as it is not a list of tables; write [[formatters]] above each one's command and files", v.name)
		return
	}
	for _, item := range v.items() {
		f := &Formatter{Dir: r.policy.dir, Timeout: DefaultFormatterTimeout}
		item.readTable(formatterKeys(f))
		item.require("command", "files")
		for _, argument := range item.child("command").items() {
			if argument.holds(FilesPlaceholder) {
				argument.fail("a formatter gets one file at a time, on its standard input; write %s where it wants that file's name", FilePlaceholder)
			}
		}
		r.policy.Formatters = append(r.policy.Formatters, f)
	}
}

// holds reports whether v is a string with that placeholder in it.
func (v value) holds(placeholder string) bool {
	s, _ := v.raw.(string)
	return strings.Contains(s, placeholder)
}

// asArguments reads a list of a program's arguments.
func (v value) asArguments() []string {
	if line, ok := v.raw.(string); ok {
		words := strings.Fields(line)
		for i, word := range words {
			words[i] = strconv.Quote(word)
		}
		v.fail("%s must be a list with one item for each argument, as no shell splits it; write [%s]", v.name, strings.Join(words, ", "))
		return nil
	}
	var arguments []string
	for _, item := range v.asList("a list of arguments") {
		argument, _ := item.asString()
		arguments = append(arguments, argument)
	}
	return arguments
}

func commandInto(target *[]string) func(value) {
	return func(v value) {
		*target = v.asArguments()
		if list, ok := v.raw.([]any); ok && (len(list) == 0 || list[0] == "") {
			v.fail("%s must begin with the program to run", v.name)
		}
	}
}

func filesInto(target *Patterns) func(value) {
	return func(v value) {
		*target = v.asPatterns()
		if list, ok := v.raw.([]any); ok && len(list) == 0 {
			v.fail(`%s must have at least one pattern, as in ["*.py"]`, v.name)
		}
	}
}

func secondsInto(target *time.Duration) func(value) {
	return func(v value) {
		seconds := target.Seconds()
		numberInto(&seconds, 0.001, 86400)(v)
		*target = time.Duration(seconds * float64(time.Second))
	}
}
