package python

import (
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var unsafeHTTP = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-S101-UNSAFE-HTTP", Languages: inPython,
		Severity: rule.High, Complexity: 0.25, Safety: rule.Guarded,
		Summary: "An HTTP call with no timeout.",
		Why: "`requests` and `urlopen` wait for ever by default, so one silent server hangs the program. " +
			"Calls on a `Session` made in the same function count too. A call with `**kwargs` is left alone.",
		Example: "import requests\n\nrequests.get(url)\n",
		Fix:     "Adds `timeout=10`, or the policy's `http_timeout`. An explicit `timeout=None` is reported but never rewritten.",
	},
	Aliases: []string{"S113", "B113"},
	Kinds:   []string{"call"},
	Check:   checkHTTP,
}

func checkHTTP(p *rule.Pass, call syntax.Node) {
	function := callee(p, call, func(method string) bool { return isHTTPMethod(method) || method == "urlopen" })
	name, position, ok := httpFunction(function)
	if !ok {
		return
	}
	args := argumentsOf(call)
	timeout := args.keyword("timeout")
	if position >= 0 && position < len(args.positional) {
		timeout = args.positional[position]
	}
	switch {
	case unwrap(timeout).Kind() == "none":
		p.Report(rule.Report{
			Span: call.Span(), Message: name + " with timeout=None can wait for ever",
			Advice: []rule.Advice{{Text: "Give the call on {lines} a number of seconds in place of None.", Spans: []syntax.Span{call.Span()}}},
		})
	case timeout.Exists(), args.mapping, args.sequence && position >= 0, hasOwnTimeout(p, call, function):
	default:
		argument := "timeout=" + strconv.FormatFloat(p.Settings.HTTPTimeout, 'f', -1, 64)
		p.Report(rule.Report{
			Span: call.Span(), Message: name + " has no timeout and can wait for ever",
			Fix: &rule.Fix{Title: "Add " + argument, Edits: args.add(p, argument)},
		})
	}
}

func isHTTPMethod(name string) bool {
	switch name {
	case "get", "post", "put", "patch", "delete", "head", "options", "request":
		return true
	}
	return false
}

// httpFunction returns a function's short name, and where it takes its timeout by position, or -1.
func httpFunction(function string) (name string, position int, ok bool) {
	dot := strings.LastIndexByte(function, '.')
	switch owner, method := function[:max(dot, 0)], function[dot+1:]; owner {
	case "urllib.request", "urllib2", "six.moves.urllib.request":
		return method, 2, method == "urlopen"
	case "requests", "requests.api":
		return "requests." + method, -1, isHTTPMethod(method)
	case "requests.Session()", "requests.session()", "requests.sessions.Session()":
		if method == "request" {
			return "Session.request", 8, true
		}
		return "Session." + method, -1, isHTTPMethod(method)
	}
	return "", 0, false
}

// hasOwnTimeout reports whether the call is on a session that was given a default
// timeout, by an adapter or by replacing its request method, which a fix would override.
func hasOwnTimeout(p *rule.Pass, call syntax.Node, function string) bool {
	session := call.First().Field("object")
	if !strings.Contains(function, callPrefix) || session.Kind() != "identifier" {
		return false
	}
	return judgeUses(p, session, "timeout", func(uses []syntax.Node) int {
		for _, use := range uses {
			member := use.Parent()
			switch name := member.Field("attribute").Text(); {
			case name == "mount" && strings.Contains(strings.ToLower(member.Parent().Text()), "timeout"),
				name == "request" && member.Role() == "left":
				return 1
			}
		}
		return 0
	}) > 0
}
