package python

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// arguments are those of one call.
type arguments struct {
	list                 syntax.Node
	positional, keywords []syntax.Node
	last                 syntax.Node
	// hasStar and hasDoubleStar say that the call unpacks *args or **kwargs, which may supply any argument.
	hasStar, hasDoubleStar bool
}

func argumentsOf(call syntax.Node) arguments {
	a := arguments{list: call.Field("arguments")}
	if a.isBareGenerator() {
		a.positional = []syntax.Node{a.list}
		a.last = a.list
		return a
	}
	for argument := range a.list.Children() {
		a.last = argument
		switch argument.Kind() {
		case "keyword_argument":
			a.keywords = append(a.keywords, argument)
		case "dictionary_splat":
			a.hasDoubleStar = true
		case "list_splat":
			a.hasStar = true
		default:
			a.positional = append(a.positional, argument)
		}
	}
	return a
}

// isBareGenerator reports whether the call's brackets are also a generator's, as in f(x for x in y).
func (a arguments) isBareGenerator() bool { return a.list.Kind() == "generator_expression" }

// keyword returns the value given for a keyword, which may be absent.
func (a arguments) keyword(name string) syntax.Node {
	for _, keyword := range a.keywords {
		if keyword.Field("name").Text() == name {
			return keyword.Field("value")
		}
	}
	return syntax.Node{}
}

// add returns the edits that append an argument. It gets a line of its own if the last argument has one.
func (a arguments) add(p *rule.Pass, argument string) []text.Edit {
	switch {
	case a.isBareGenerator():
		return []text.Edit{rule.Insert(a.list.Start(), "("), rule.Insert(a.list.End(), ", "+argument+")")}
	case !a.last.Exists():
		return []text.Edit{rule.Insert(a.list.Start()+1, argument)}
	}
	indent, ownLine := indentOf(p.Text, a.last.Start())
	if !ownLine {
		return []text.Edit{rule.Insert(a.last.End(), ", "+argument)}
	}
	comma := a.last.Next()
	lineEnd := text.LineEnd(p.Text, max(a.last.End(), comma.Start()))
	switch closing := a.list.End() - 1; {
	case comma.Kind() == "," && lineEnd < closing:
		return []text.Edit{rule.Insert(lineEnd, p.EOL+indent+argument+",")}
	case comma.Kind() != "," && text.LineEnd(p.Text, a.last.End()) < closing:
		// The comma goes before any comment, and the new line after it.
		lineEnd = text.LineEnd(p.Text, a.last.End())
		if lineEnd > a.last.End() && p.Text[lineEnd-1] != '\\' {
			return []text.Edit{rule.Insert(a.last.End(), ","), rule.Insert(lineEnd, p.EOL+indent+argument)}
		}
	}
	return []text.Edit{rule.Insert(a.last.End(), ","+p.EOL+indent+argument)}
}

// indentOf returns the space before offset, and whether its line holds nothing else before it.
func indentOf(src string, offset int) (indent string, first bool) {
	before := strings.TrimRight(src[:offset], " \t")
	first = before == "" || before == text.BOM || strings.ContainsAny(before[len(before)-1:], "\r\n\f")
	return src[len(before):offset], first
}
