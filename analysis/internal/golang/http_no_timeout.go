package golang

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var httpNoTimeout = &rule.Rule{
	Doc: rule.Doc{
		ID: "GO-S101-HTTP-NO-TIMEOUT", Languages: inGo,
		Severity: rule.High, Complexity: 0.25, Safety: rule.Review,
		Summary: "An HTTP request with no context, through a client with no timeout.",
		Why: "`http.Get`, `http.DefaultClient` and a bare `http.Client{}` wait for ever, so one silent server hangs the program. " +
			"`Do` counts only with a request straight from `http.NewRequest`. Tests are left alone, and so is a client with its own `Transport`.",
		Example: "package api\n\nimport \"net/http\"\n\nfunc get(url string) (*http.Response, error) {\n\treturn http.Get(url)\n}\n",
		UseInstead: "package api\n\nimport (\n\t\"net/http\"\n\t\"time\"\n)\n\nvar client = &http.Client{Timeout: 10 * time.Second}\n\n" +
			"func get(url string) (*http.Response, error) {\n\treturn client.Get(url)\n}\n",
		Fix: "Gives the client `Timeout: 10 * time.Second`, or the policy's `http_timeout`. " +
			"The limit also covers reading the body, so check for streams and large downloads.",
		References: []string{"https://pkg.go.dev/net/http#Client"},
	},
	Aliases: []string{"NOCTX"},
	Check:   withImport("net/http", checkHTTP),
}

func checkHTTP(p *rule.Pass, symbols symbolTable) {
	reported := map[syntax.Node]bool{}
	check := func(call, client syntax.Node, b *binding) {
		if b.reassigned || b.selected["Timeout"] || b.selected["Transport"] {
			return
		}
		if b.value.Exists() {
			client = unwrap(b.value)
		}
		switch {
		case reported[client]:
		case (b.importPath == "net/http" || symbols.member(client) == "net/http.DefaultClient") && !setsDefaults(symbols):
			reportDefaultClient(p, symbols, call, client)
		case client.Kind() == "composite_literal" && symbols.member(client.Field("type")) == "net/http.Client" && setsNoLimit(client):
			reportLiteral(p, symbols, client)
		}
		reported[client] = true
	}
	eachMethodCall(p.Root(), func(call, receiver syntax.Node, method string) {
		if !sendsWithoutContext(symbols, call, method) {
			return
		}
		client := unwrap(receiver)
		if _, exported := symbols.resolve(client); exported != sharedVariable {
			check(call, client, symbols.of(client))
		}
	})
	// A top-level client is reported where it is declared, whichever piece uses it.
	eachTopLevelName(p.Root(), func(name string, declared *binding) {
		if !mayBeReported(declared) {
			return
		}
		b := symbols.shared(name)
		if !b.value.Exists() || b.value != declared.value {
			return
		}
		for _, call := range b.calls {
			if sendsWithoutContext(symbolTable{call.symbols, p}, call.node, call.method) {
				check(call.node, b.value, b)
			}
		}
	})
}

func sendsWithoutContext(symbols symbolTable, call syntax.Node, method string) bool {
	if method != "Do" {
		return slices.Contains([]string{"Get", "Head", "Post", "PostForm"}, method)
	}
	request := symbols.of(call.Field("arguments").First())
	return !request.reassigned && symbols.member(request.value.Field("function")) == "net/http.NewRequest"
}

// setsDefaults reports whether the file assigns to the default client or transport, or to a field of one.
func setsDefaults(symbols symbolTable) bool {
	names := symbols.pass.Global(importsKey + `"net/http"`)
	return slices.ContainsFunc(names, func(name string) bool { return symbols.pass.Global(defaultsKey+name) != nil })
}

// setsNoLimit reports whether a composite literal sets neither Timeout nor Transport.
func setsNoLimit(literal syntax.Node) bool {
	for element := range literal.Field("body").Children() {
		if key := element.First().Text(); element.Kind() != "keyed_element" || key == "Timeout" || key == "Transport" {
			return false
		}
	}
	return true
}

// reportDefaultClient reports a call on client, which is the package itself or its DefaultClient.
func reportDefaultClient(p *rule.Pass, symbols symbolTable, call, client syntax.Node) {
	pkg := client
	if client.Kind() == "selector_expression" {
		pkg = client.First()
	}
	span := client.Span()
	format := "&" + pkg.Text() + ".Client{%s}"
	if call.Contains(client) {
		span = call.Span()
		format = "(" + format + ")"
	}
	p.Report(rule.Report{
		Span: span, Message: "the default HTTP client has no timeout and can wait for ever",
		Fix: addTimeout(p, symbols, client.Span(), format),
	})
}

func reportLiteral(p *rule.Pass, symbols symbolTable, literal syntax.Node) {
	body := literal.Field("body")
	at := body.Start() + 1
	format := "%s"
	if first := body.First(); first.Exists() {
		at = first.Start()
		format = "%s, "
		if space := p.Text[first.Previous().End():at]; strings.Contains(space, "\n") {
			format = "%s," + p.EOL + space[text.LineStart(space, len(space)):]
		}
	} else if strings.Contains(body.Text(), "\n") {
		format = "%s,"
	}
	p.Report(rule.Report{
		Span: literal.Span(), Message: "this HTTP client has no timeout and can wait for ever",
		Fix: addTimeout(p, symbols, syntax.Span{Start: at, End: at}, format),
	})
}

// addTimeout returns the fix that replaces span with format, in which %s stands for the Timeout field.
// It returns nil where the name "time" means something other than the package.
func addTimeout(p *rule.Pass, symbols symbolTable, span syntax.Span, format string) *rule.Fix {
	field := fmt.Sprintf("Timeout: %.0f * time.Second", p.Settings.HTTPTimeout)
	if seconds := p.Settings.HTTPTimeout; seconds != math.Trunc(seconds) {
		field = fmt.Sprintf("Timeout: %.0f * time.Millisecond", math.Ceil(seconds*1000))
	}
	fix := &rule.Fix{Title: "Add " + field, Edits: []text.Edit{rule.Replace(span, fmt.Sprintf(format, field))}}
	switch meaning := symbols.topLevelValue("time"); {
	case symbols.local("time", span.Start) != nil || meaning != "" && meaning != "time":
		return nil
	case meaning == "":
		fix.Needs = []string{"time"}
	}
	return fix
}
