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
var Language = rule.Language{Prepare: survey}

var inShell = []string{"shell"}

// A script is what holds for a whole file. Shell variables and options are global
// and set at run time, so the rules take a line anywhere in the file at its word.
type script struct {
	// stopsOnError is set by set -e or a trap on ERR, and stopsOnUnset by set -u.
	stopsOnError, stopsOnUnset bool
	// choseOptions says that the script turns one of the strict options on or off.
	choseOptions bool
	// goesOn is set by set +e, with which a script asks to outlive its errors.
	goesOn bool
	// maySource says that the script shows signs of being read with "source", whatever its first line.
	maySource bool
	functions map[string]bool
	// trapped holds the words of the commands that traps run, the names of clean-up functions among them.
	trapped map[string]bool
	// values holds what each variable is assigned.
	values map[string][]syntax.Node
	// vouched holds the variables that are tested, or that a loop sets.
	vouched  map[string]bool
	nonEmpty map[string]bool // the answers of isNonEmpty so far
}

// speaksOfSourcing matches a comment such as "# Source this file", and a comparison of BASH_SOURCE with $0.
var speaksOfSourcing = regexp.MustCompile(`(?i)#.*\b(sourced|sourc(e|ing) (this|me|it)\b|usage:\s+(source|\.) )|` +
	`BASH_SOURCE\S* [!=]=? "?\$\{?0|\$\{?0\}?"? [!=]=? \S*BASH_SOURCE`)

func scriptOf(p *rule.Pass) *script { return p.Facts.(*script) }

func survey(piece *syntax.Piece) (any, []rule.Binding) {
	s := &script{
		functions: map[string]bool{}, trapped: map[string]bool{}, values: map[string][]syntax.Node{},
		vouched: map[string]bool{}, nonEmpty: map[string]bool{},
		maySource: speaksOfSourcing.MatchString(piece.Text),
	}
	if rule.HasShebang(piece.Text) {
		s.setOptions(strings.Fields(piece.Text[:text.LineEnd(piece.Text, 0)]))
	}
	piece.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "command":
			s.seeCommand(n)
		case "function_definition":
			s.functions[n.Field("name").Text()] = true
		case "variable_assignment":
			name := n.Field("name").Text()
			s.values[name] = append(s.values[name], n)
		case "for_statement":
			s.vouched[n.Field("variable").Text()] = true
		case "case_statement":
			s.vouch(n.Field("value"))
		case "unary_expression", "binary_expression", "test_command":
			for operand := range n.Children() {
				s.vouch(operand)
			}
		case "expansion":
			if operator := n.Field("operator").Kind(); operator == ":?" || operator == ":=" {
				s.vouched[n.First().Text()] = true
			}
		}
		return true
	})
	return s, nil
}

func (s *script) seeCommand(command syntax.Node) {
	switch name, arguments := commandOf(command); name {
	case "set", "shopt":
		s.setOptions(texts(arguments))
	case "trap":
		s.stopsOnError = s.stopsOnError || slices.Contains(texts(arguments), "ERR")
		for _, word := range strings.FieldsFunc(command.Text(), func(r rune) bool { return strings.ContainsRune(" \t\n'\";&|", r) }) {
			s.trapped[word] = true
		}
	case "return":
		s.maySource = s.maySource || !enclosing(command, "function_definition").Exists()
	case "test", "[":
		for _, argument := range arguments {
			s.vouch(argument)
		}
	}
}

func (s *script) setOptions(words []string) {
	for i, word := range words {
		if word == "--" {
			return
		}
		on := strings.HasPrefix(word, "-") || i > 0 && strings.HasPrefix(words[i-1], "-")
		errexit, nounset := word == "errexit" || hasFlag(word, "e"), word == "nounset" || hasFlag(word, "u")
		s.choseOptions = s.choseOptions || errexit || nounset || word == "pipefail"
		s.stopsOnError = s.stopsOnError || errexit && on && word[0] != '+'
		s.goesOn = s.goesOn || errexit && (!on || word[0] == '+')
		s.stopsOnUnset = s.stopsOnUnset || nounset && on && word[0] != '+'
	}
}

// vouch notes that a variable is tested, if the word is one, as in "$dir" or x$dir.
func (s *script) vouch(word syntax.Node) {
	for _, part := range partsOf(word) {
		if name := variableOf(part); name != "" {
			s.vouched[name] = true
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
	if s.goesOn || s.trapped[enclosing(command, "function_definition").Field("name").Text()] {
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
		name, arguments = arguments[0].Text(), arguments[1:]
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
