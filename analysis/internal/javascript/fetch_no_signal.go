package javascript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var fetchNoSignal = &rule.Rule{
	Doc: rule.Doc{
		ID: "JS-S101-FETCH-NO-SIGNAL", Languages: inScripts,
		Severity: rule.Medium, Complexity: 0.25, Safety: rule.Review,
		Summary: "A `fetch` with no abort signal.",
		Why: "Nothing can end the request, so a silent server stalls the caller for minutes. The `fetch` of `node-fetch`, `undici` and `cross-fetch` " +
			"counts too. A call is left alone if its options are not written out, or if it is given a `Request`, which may carry a signal.",
		Example:    "const reply = await fetch(\"/api/users\");\n",
		UseInstead: "const reply = await fetch(\"/api/users\", { signal: AbortSignal.timeout(10000) });\n",
		Fix: "Adds `signal: AbortSignal.timeout(10000)`, or the policy's `http_timeout`. " +
			"The limit also covers reading the body, so check for streams and large downloads.",
		References: []string{"https://developer.mozilla.org/en-US/docs/Web/API/AbortSignal/timeout_static"},
	},
	Kinds: []string{"call_expression"},
	Check: checkFetch,
}

func checkFetch(p *rule.Pass, call syntax.Node) {
	list := call.Field("arguments")
	if list.Kind() != "arguments" || !list.First().Exists() || !isFetch(p, unwrap(call.Field("function"))) {
		return
	}
	arguments := slices.Collect(list.Children())
	if len(arguments) > 2 || mayBeRequest(p, unwrap(arguments[0])) {
		return
	}
	if len(arguments) == 2 && !lacksSignal(unwrap(arguments[1])) {
		return
	}
	report := rule.Report{Span: call.Span(), Message: "fetch has no abort signal, so nothing can time it out"}
	if _, shadowed := lookUp(p, "AbortSignal", call); !shadowed {
		signal := "signal: AbortSignal.timeout(" + strconv.Itoa(int(p.Settings.HTTPTimeout*1000+0.5)) + ")"
		report.Fix = &rule.Fix{Title: "Add " + signal}
		if len(arguments) == 1 {
			report.Fix.Edits = appendItem(p, list, "{ "+signal+" }")
		} else {
			report.Fix.Edits = appendItem(p, unwrap(arguments[1]), signal)
		}
	}
	p.Report(report)
}

func isFetch(p *rule.Pass, callee syntax.Node) bool {
	if isGlobal(p, callee, "fetch") {
		return true
	}
	// Most files import no fetch, and need no table of names.
	if p.Global(fetchesKey) == nil || callee.Kind() != "identifier" {
		return false
	}
	switch b, _ := lookUp(p, callee.Text(), callee); b.module {
	case "node-fetch", "cross-fetch":
		return b.export == "default" || b.export == "fetch"
	case "undici":
		return b.export == "fetch"
	}
	return false
}

// mayBeRequest reports whether an argument may be a Request, which can carry its own signal.
// It goes by the argument's value or type where the file shows one, and otherwise by its name.
func mayBeRequest(p *rule.Pass, argument syntax.Node) bool {
	if argument.Kind() == "identifier" {
		if b, _ := lookUp(p, argument.Text(), argument); b.isRequest {
			return true
		}
	}
	name := argument
	switch argument.Kind() {
	case "spread_element":
		return true
	case "new_expression":
		name = argument.Field("constructor")
	case "member_expression":
		name = argument.Field("property")
	case "call_expression":
		name = argument.Field("function")
	case "identifier":
	default:
		return false
	}
	word := strings.TrimSuffix(strings.ToLower(name.Text()), ".clone")
	return strings.HasSuffix(word, "request") || strings.HasSuffix(word, "req") || word == "input"
}

// lacksSignal reports whether options is an object literal that certainly has no signal.
func lacksSignal(options syntax.Node) bool {
	for member := range options.Children() {
		key := member
		if member.Kind() != "shorthand_property_identifier" {
			key = member.First()
		}
		mayBeAnyKey := member.Kind() == "spread_element" || key.Kind() == "computed_property_name"
		// node-fetch 2 has a timeout option.
		if name := unquote(key); name == "signal" || name == "timeout" || mayBeAnyKey {
			return false
		}
	}
	return options.Kind() == "object"
}

// appendItem adds a last argument or property, on a line of its own where the one before has one.
func appendItem(p *rule.Pass, list syntax.Node, item string) []text.Edit {
	items := slices.Collect(list.Children())
	if len(items) == 0 {
		if strings.TrimSpace(p.Text[list.Start()+1:list.End()-1]) == "" {
			return []text.Edit{rule.Replace(list.Span(), "{ "+item+" }")}
		}
		return []text.Edit{rule.Insert(list.Start()+1, " "+item)}
	}
	last := items[len(items)-1]
	// Go past any comma and comments on the last item's line.
	lineEnd := last.End()
	comma := ""
	for after := last.Next(); after.Next().Exists() && !hasLineEnd(p.Text[lineEnd:after.End()]); after = after.Next() {
		lineEnd = after.End()
		if after.Kind() == "," {
			comma = ","
		}
	}
	space := p.Text[last.Previous().End():last.Start()]
	if !hasLineEnd(space) || !hasLineEnd(p.Text[last.End():list.End()]) {
		return []text.Edit{rule.Insert(last.End(), ", "+item)}
	}
	lineEnd = len(strings.TrimSuffix(p.Text[:lineEnd], "\r")) // the grammar counts the CR of a CRLF as part of a comment
	line := p.EOL + space[text.LineStart(space, len(space)):] + item + comma
	if comma != "" {
		return []text.Edit{rule.Insert(lineEnd, line)}
	}
	return []text.Edit{rule.Replace(syntax.Span{Start: last.End(), End: lineEnd}, ","+p.Text[last.End():lineEnd]+line)}
}

func hasLineEnd(s string) bool { return strings.ContainsAny(strings.TrimSuffix(s, "\r"), "\r\n") }
