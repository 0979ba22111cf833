package syntax

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

var javaScriptLanguage = &Language{
	Name: "javascript",
	FileType: FileType{
		Extensions:         []string{".js", ".jsx", ".mjs", ".cjs"},
		Literals:           scriptLiterals,
		IgnoresIndentation: true,
	},
	EditorIDs:    map[string]string{"javascript": ".js", "javascriptreact": ".jsx"},
	interpreters: []string{"node"},

	Comment:        "//",
	NamedAboveCode: true,

	Linters:       []Linter{ESLint, Biome, TypeScript},
	Gates:         scriptGates,
	MayBeMinified: true,

	grammar:          treesitter.JavaScriptGrammar,
	parse:            parseNewer(newerScript),
	nextCut:          nextJSXCut,
	frameOf:          scriptFrame,
	classKinds:       scriptClassKinds,
	scopes:           scriptScope,
	stringKinds:      scriptStringKinds,
	frames:           scriptFrames,
	isUnknownDialect: hasFlowTypes,
}

// hasFlowTypes reports whether a file says that it has Flow's types, nearly all of which are errors to the grammar.
func hasFlowTypes(f *File) bool {
	comments := f.Parts[0].Comments
	return len(comments) > 0 && strings.Contains(f.Text[:comments[0].End], "@flow")
}

// mentionsFlow is a guess at hasFlowTypes that needs no parse.
func mentionsFlow(src string) bool {
	const header = 2048
	return strings.Contains(src[:min(len(src), header)], "@flow")
}

// The rest of this file, with "script" in its names, serves TypeScript too.

var scriptLiterals = lazy.Regexp(slashComments + "`(?:\\\\(?s:.)|[^`\\\\])*`|" + shortStrings)

var scriptStringKinds = []string{"string", "template_string", "jsx_text"}

var scriptClassKinds = []string{"export_statement", "ambient_declaration", "class_declaration", "abstract_class_declaration", "class_body"}

var scriptFrames = []frame{{}, {"class A {\n", "}"}, {"interface A {\n", "}"}, {"a = {\n", "}"}, {"a = [\n", "]"}, {"switch (a) {\n", "}"}}

var scriptGates = &Gates{
	Kinds: map[string]KindFlow{
		"function_declaration": asFunction, "generator_function_declaration": asFunction, "function_expression": asFunction,
		"generator_function": asFunction, "arrow_function": asFunction, "method_definition": asFunction,
		"if_statement": asIf, "for_statement": asBranch, "for_in_statement": asBranch, "while_statement": asBranch, "do_statement": asBranch,
		"try_statement": asBlock, "catch_clause": asDecision, "switch_statement": asBlock, "switch_case": asDecision.when(isLastLabel),
	},
	ListedFirst: true,
	isReceiver:  isThis,
}

var newerScript = []rewrite{
	{`\bfrom\s*["'][^"'\n]*["'] *((?:with|assert)\s*\{[^{}]*\})`, ""},
	{`\bimport +(defer|source) +(?:\*|\w+ +from\b)`, ""},
	{`(?:^|[\s;{(])((?:await +)?using) +[\w$]+ *(?:[=:]|of\b)`, "const"},
	{`\b(accessor) +[#\w$\[]`, ""},
	{`[^&](&)[^&=]`, "|"}, // in JSX text and attributes
}

// scriptScope reads JavaScript and TypeScript.
func scriptScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "method_definition":
		s = defineByFields(Function, n)
	case "class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration", "internal_module", "module":
		s = defineByFields(Class, n)
	case "type_alias_declaration":
		s = define(Class, n.Field("name").Text(), n, n.Child("object_type"))
	case "variable_declarator", "pair", "assignment_expression", "field_definition", "public_field_definition":
		s, n = assignedScope(n)
	}
	if s.Name == "" || isControlKeyword(s.Name) && len(n.piece.Errors) > 0 {
		return Scope{}
	}
	if n.Parent().Kind() == "export_statement" {
		n = n.Parent()
	}
	s.Name = strings.Trim(s.Name, `"'`)
	s.Start = startWith("decorator", n)
	s.Header = headerAfter(n)
	s.End = n.End()
	return s
}

// assignedScope reads a function or class that takes its name from what it is assigned
// to, and also returns the whole declaration.
func assignedScope(n Node) (Scope, Node) {
	var name, value Node
	for child := range n.Children() {
		switch child.Role() {
		case "name", "key", "property", "left":
			name = child
		case "value", "right":
			value = child
		}
	}
	if name.Kind() == "member_expression" {
		name = name.Field("property")
	}
	if n.Kind() == "variable_declarator" && n.Previous().Kind() != "," && n.Next().Kind() != "," {
		n = n.Parent()
	}
	// At the top level, memo(() => …) and its kin define a function; lower down, xs.map(x => …) does not.
	if above := n.Parent().Kind(); value.Kind() == "call_expression" && (above == "program" || above == "export_statement") {
		value = value.Field("arguments").First()
	}
	if strings.HasSuffix(name.Kind(), "_pattern") || name.Kind() == "subscript_expression" {
		return Scope{}, n
	}
	switch value.Kind() {
	case "arrow_function", "function_expression", "function", "generator_function":
		return define(Function, name.Text(), n, value.Field("body")), n
	case "class":
		return define(Class, name.Text(), n, value.Field("body")), n
	}
	return Scope{}, n
}
