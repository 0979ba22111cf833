// Package shell holds the rules for sh and Bash scripts, one to a file.
package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Rules lists the shell rules.
var Rules = []*rule.Rule{uncheckedCd, rmEmptyVariable, strictMode}

// Language holds the shell's hooks.
var Language = rule.Language{Prepare: readScript}

var inShell = []string{"shell"}

// A script holds the facts about a whole file. Shell variables and options are global and set at
// run time, so a line counts wherever it stands: a "set -e" at the end is taken to cover the start too.
type script struct {
	// stopsOnError says that the script has set -e or a trap on ERR.
	stopsOnError bool
	// stopsOnUnset says that it has set -u.
	stopsOnUnset bool
	// choseOptions says that it turns one of the strict options on or off.
	choseOptions bool
	// ignoresErrors says that it has set +e, and so asks to continue after errors.
	ignoresErrors bool
	// mayBeSourced says that it shows signs of being read with "source", whatever its first line.
	mayBeSourced bool
	functions    map[string]bool
	// trapWords holds the words of the commands that traps run, the names of clean-up functions among them.
	trapWords map[string]bool
	// assignmentsTo holds the assignments to each variable.
	assignmentsTo map[string][]syntax.Node
	// tested holds the variables that are tested, or that a loop sets. They are taken not to be empty.
	tested map[string]bool
	// nonEmpty caches the answers of isNonEmpty.
	nonEmpty map[string]bool
}

// mentionsSourcing matches a comment such as "# Source this file", and a comparison of BASH_SOURCE with $0.
var mentionsSourcing = regexp.MustCompile(`(?i)#.*\b(sourced|sourc(e|ing) (this|me|it)\b|usage:\s+(source|\.) )|` +
	`BASH_SOURCE\S* [!=]=? "?\$\{?0|\$\{?0\}?"? [!=]=? \S*BASH_SOURCE`)

func scriptOf(p *rule.Pass) *script { return p.Facts.(*script) }

func readScript(piece *syntax.Piece) (any, []rule.Binding) {
	s := &script{
		functions: map[string]bool{}, trapWords: map[string]bool{}, assignmentsTo: map[string][]syntax.Node{},
		tested: map[string]bool{}, nonEmpty: map[string]bool{},
		mayBeSourced: mentionsSourcing.MatchString(piece.Text),
	}
	if rule.HasShebang(piece.Text) {
		s.setOptions(strings.Fields(piece.Text[:text.LineEnd(piece.Text, 0)]))
	}
	piece.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "command":
			s.noteCommand(n)
		case "function_definition":
			s.functions[n.Field("name").Text()] = true
		case "variable_assignment":
			name := n.Field("name").Text()
			s.assignmentsTo[name] = append(s.assignmentsTo[name], n)
		case "for_statement":
			s.tested[n.Field("variable").Text()] = true
		case "case_statement":
			s.noteTested(n.Field("value"))
		case "test_command":
			for operand := range n.Children() {
				s.noteTested(operand)
			}
		case "expansion":
			if operator := n.Field("operator").Kind(); operator == ":?" || operator == ":=" {
				s.tested[n.First().Text()] = true
			}
		}
		return true
	})
	return s, nil
}

func (s *script) noteCommand(command syntax.Node) {
	switch name, arguments := commandOf(command); name {
	case "set", "shopt":
		s.setOptions(texts(arguments))
	case "trap":
		s.stopsOnError = s.stopsOnError || slices.Contains(texts(arguments), "ERR")
		for _, word := range strings.FieldsFunc(command.Text(), func(r rune) bool { return strings.ContainsRune(" \t\n'\";&|", r) }) {
			s.trapWords[word] = true
		}
	case "return":
		s.mayBeSourced = s.mayBeSourced || !enclosing(command, "function_definition").Exists()
	case "test", "[":
		for _, argument := range arguments {
			s.noteTested(argument)
		}
	}
}

// setOptions records the options in the words of a set or shopt command, or of a shebang.
func (s *script) setOptions(words []string) {
	for i, word := range words {
		if word == "--" {
			return
		}
		// An option is turned on by "-e" or "-o errexit", and off by "+e" or "+o errexit".
		followsDash := i > 0 && strings.HasPrefix(words[i-1], "-")
		on := strings.HasPrefix(word, "-") || (followsDash && !strings.HasPrefix(word, "+"))
		errexit := word == "errexit" || hasFlag(word, "e")
		nounset := word == "nounset" || hasFlag(word, "u")
		if errexit || nounset || word == "pipefail" {
			s.choseOptions = true
		}
		if errexit && on {
			s.stopsOnError = true
		}
		if errexit && !on {
			s.ignoresErrors = true
		}
		if nounset && on {
			s.stopsOnUnset = true
		}
	}
}

// noteTested marks the variables in an operand of a test, such as "$dir" or x$dir.
func (s *script) noteTested(word syntax.Node) {
	for _, part := range partsOf(word) {
		if name := variableOf(part); name != "" {
			s.tested[name] = true
		}
	}
}

// enclosing returns the nearest node around n that is of one of the kinds, if there is one.
func enclosing(n syntax.Node, kinds ...string) syntax.Node {
	n = n.Parent()
	for n.Exists() && !slices.Contains(kinds, n.Kind()) {
		n = n.Parent()
	}
	return n
}

// isBestEffort reports whether the script seems meant to go on if the command fails:
// it says set +e, the command is part of a trap's clean-up, or its errors are discarded.
func (s *script) isBestEffort(command syntax.Node) bool {
	if s.ignoresErrors || s.trapWords[enclosing(command, "function_definition").Field("name").Text()] {
		return true
	}
	for n := command; n.Exists(); n = enclosing(n, "redirected_statement") {
		for child := range n.Children() {
			if child.Kind() == "file_redirect" && redirectsErrors.MatchString(child.Text()) {
				return true
			}
		}
	}
	return false
}

var redirectsErrors = regexp.MustCompile(`^(2>|&>|>&\s*/)`)

// hasFlag reports whether word is a run of short options that holds one of letters.
func hasFlag(word, letters string) bool {
	return len(word) > 1 && (word[0] == '-' || word[0] == '+') && word[1] != '-' && strings.ContainsAny(word, letters)
}

// commandOf returns what a command runs, looking past sudo and the like, and its arguments.
func commandOf(command syntax.Node) (name string, arguments []syntax.Node) {
	name = command.Field("name").Text()
	for child := range command.Children() {
		if child.Role() == "argument" {
			arguments = append(arguments, child)
		}
	}
	for len(arguments) > 0 && (name == "sudo" || name == "command" || name == "builtin") {
		name = arguments[0].Text()
		arguments = arguments[1:]
	}
	return path.Base(strings.TrimPrefix(name, `\`)), arguments
}

// partsOf splits a word into its expansions and its runs of text, whatever the quoting.
func partsOf(word syntax.Node) (parts []syntax.Node) {
	word.Walk(func(n syntax.Node) bool {
		if kind := n.Kind(); kind == "concatenation" || kind == "string" {
			return true
		}
		if n.Named() {
			parts = append(parts, n)
		}
		return false
	})
	return parts
}

// variableOf returns the name in $name or ${name…}, or "" for any other part of a word.
func variableOf(part syntax.Node) string {
	if kind := part.Kind(); kind != "simple_expansion" && kind != "expansion" {
		return ""
	}
	return part.First().Text()
}

func texts(nodes []syntax.Node) []string {
	all := make([]string, len(nodes))
	for i, n := range nodes {
		all[i] = n.Text()
	}
	return all
}
