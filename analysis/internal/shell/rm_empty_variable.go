package shell

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var rmEmptyVariable = &rule.Rule{
	Doc: rule.Doc{
		ID: "SH-S102-RM-EMPTY-VAR", Languages: inShell,
		Severity: rule.High, Complexity: 0.25, Safety: rule.Guarded,
		Summary: "`rm -r` on a path that begins with a variable that may be empty.",
		Why: "With `$dir` empty, `rm -r \"$dir/\"*` deletes from the root. A variable is left alone if the script tests it, loops over it " +
			"or only ever assigns it text that is not empty; if `set -u` or `set -e` would stop the script first; or if it is empty by convention, like `DESTDIR`.",
		Example:    "#!/bin/sh\nrm -rf \"$build/\"*\n",
		UseInstead: "#!/bin/sh\nrm -rf \"${build:?}/\"*\n",
		Fix: "Writes `${dir:?}`, which stops the script if it is empty. It is `review` where empty may be meant: " +
			"the script sets it to nothing, or it comes from outside and the rest of the path is like `/share/name`. It is also `review` where the script seems " +
			"meant to go on: in a trap's function, after `set +e`, before `||`, and where the error message is discarded.",
		References: []string{"https://www.shellcheck.net/wiki/SC2115"},
	},
	Aliases: []string{"SC2115"},
	Kinds:   []string{"command"},
	Check:   checkRm,
}

var (
	// Packaging tools put these before a system path, and leave them empty to mean the real root.
	emptyByConvention = []string{"DESTDIR", "DPKG_ROOT", "D", "ROOT", "EPREFIX", "SYSROOT"}
	setByTheShell     = []string{"HOME", "PWD", "OLDPWD", "0", "$", "?", "#", "BASH_SOURCE", "RANDOM"}
)

func checkRm(p *rule.Pass, command syntax.Node) {
	name, arguments := commandOf(command)
	s := scriptOf(p)
	if name != "rm" || s.functions[name] || !slices.ContainsFunc(texts(arguments), isRecursive) {
		return
	}
	for _, argument := range arguments {
		parts := partsOf(argument)
		if len(parts) < 2 || !isPlainExpansion(parts[0]) {
			continue
		}
		variable := variableOf(parts[0])
		rest := strings.NewReplacer(`"`, "", "'", "").Replace(p.Text[parts[0].End():argument.End()])
		harmfulIfEmpty := rest == "*" || strings.HasPrefix(rest, "/")
		if !harmfulIfEmpty || slices.Contains(emptyByConvention, variable) || s.isNonEmpty(variable) {
			continue
		}
		guard := "${" + variable + ":?}"
		fix := &rule.Fix{Title: "Write " + guard, Edits: []text.Edit{rule.Replace(parts[0].Span(), guard)}}
		// In "$PREFIX/share/name", a variable from outside may be empty on purpose.
		isPrefix := s.assignmentsTo[variable] == nil && strings.Contains(strings.Trim(rest, "/*"), "/")
		// The guard ends the script even in "rm … || true".
		if isPrefix || s.isEmptiedOnPurpose(variable) || s.isBestEffort(command) || command.Next().Kind() == "||" {
			fix.Safety = rule.Review
		}
		p.Report(rule.Report{Span: argument.Span(), Message: "if $" + variable + " is empty, this removes " + rest, Fix: fix})
	}
}

func isRecursive(word string) bool { return word == "--recursive" || hasFlag(word, "rR") }

// isPlainExpansion reports whether part is $name or ${name}, with no operator that supplies or demands a value.
func isPlainExpansion(part syntax.Node) bool {
	name := variableOf(part)
	if name == "" || strings.ContainsAny(name, "@*") {
		return false
	}
	return !part.Field("operator").Exists() && part.First().Kind() != "subscript"
}

// isEmptiedOnPurpose reports whether the script has an assignment such as dir= or dir=${1:-}.
func (s *script) isEmptiedOnPurpose(variable string) bool {
	const maxAssignments = 20
	assignments := s.assignmentsTo[variable]
	return slices.ContainsFunc(assignments[:min(len(assignments), maxAssignments)], func(assignment syntax.Node) bool {
		value := strings.Trim(assignment.Field("value").Text(), `"'`)
		return value == "" || strings.HasSuffix(value, "-}")
	})
}

// isNonEmpty reports whether the variable can be trusted to hold some text.
func (s *script) isNonEmpty(variable string) bool {
	if answer, known := s.nonEmpty[variable]; known {
		return answer
	}
	// Assume true for now. That ends the recursion at an assignment from itself, as in dir=${dir%/}.
	s.nonEmpty[variable] = true
	switch assignments := s.assignmentsTo[variable]; {
	case s.tested[variable], slices.Contains(setByTheShell, variable):
	case len(assignments) == 0:
		s.nonEmpty[variable] = s.stopsOnUnset
	default:
		s.nonEmpty[variable] = !slices.ContainsFunc(assignments, s.mayAssignNothing)
	}
	return s.nonEmpty[variable]
}

func (s *script) mayAssignNothing(assignment syntax.Node) bool {
	if assignment.Child("+=").Exists() {
		return false
	}
	// The status of dir=$(command) is the command's. If the script acts on a failure, the output can be trusted.
	parent := assignment.Parent().Kind()
	isChecked := s.stopsOnError || parent == "list" || parent == "negated_command" || assignment.Role() == "condition"
	return !slices.ContainsFunc(partsOf(assignment.Field("value")), func(part syntax.Node) bool {
		switch part.Kind() {
		case "command_substitution":
			return isChecked || alwaysPrints(part)
		case "simple_expansion", "expansion":
			hasDefault := strings.HasPrefix(part.Field("operator").Kind(), ":") && part.First().NextNamed().Exists()
			return hasDefault || s.isNonEmpty(variableOf(part))
		}
		return strings.Trim(part.Text(), "'") != ""
	})
}

// alwaysPrints is true of $(pwd) and $(dirname "$0").
func alwaysPrints(substitution syntax.Node) bool {
	name := substitution.First().Field("name").Text()
	return name == "pwd" || name == "dirname"
}
