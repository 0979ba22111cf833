package syntax

import "strings"

// define returns the scope that spans n.
func define(kind ScopeKind, name string, n, body Node) Scope {
	s := Scope{Name: name, Kind: kind, Start: n.Start(), Header: n.Start(), Body: n.End(), End: n.End()}
	if strings.HasPrefix(body.Text(), "{") {
		s.Body = body.Start() + 1
	} else if body.Exists() {
		s.Body = body.Previous().End()
	}
	return s
}

// defineByFields is define for the usual node with a name and a body.
func defineByFields(kind ScopeKind, n Node) Scope {
	return define(kind, n.Field("name").Text(), n, n.Field("body"))
}

// startWith returns the start of the run of siblings of that kind just before n, or else n's own.
func startWith(kind string, n Node) int {
	start := n.Start()
	for before := n.Previous(); before.Kind() == kind || before.data().flags&isExtra != 0; before = before.Previous() {
		if before.Kind() == kind {
			start = before.Start()
		}
	}
	return start
}

// headerAfter returns the start of the first of nodes that is no decorator, annotation or comment.
func headerAfter(n Node) int {
	header := -1
	n.Walk(func(part Node) bool {
		kind := part.Kind()
		if kind == "decorator" || strings.HasSuffix(kind, "annotation") || strings.HasSuffix(kind, "comment") {
			return false
		}
		if header < 0 && part.data().after == part.index+1 {
			header = part.Start()
		}
		return header < 0
	})
	return max(header, n.Start())
}

func pythonScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_definition":
		s = defineByFields(Function, n)
	case "class_definition":
		s = defineByFields(Class, n)
	default:
		return s
	}
	if colon := n.Child(":"); colon.Exists() {
		s.Body = colon.End()
	}
	if n.Parent().Kind() == "decorated_definition" {
		s.Start = n.Parent().Start()
	}
	return s
}

func goScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_declaration", "method_declaration":
		s = defineByFields(Function, n)
		s.owner = n.Field("receiver").Find("type_identifier").Text()
	case "type_spec", "type_alias":
		whole := n
		if n.Previous().Kind() == "type" {
			whole = n.Parent()
		}
		s = define(Class, n.Field("name").Text(), whole, n.Field("type").Find("{"))
	}
	return s
}

func shellScope(n Node) Scope {
	if n.Kind() != "function_definition" {
		return Scope{}
	}
	return defineByFields(Function, n)
}

func javaScope(n Node) (s Scope) {
	switch n.Kind() {
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
		s = defineByFields(Function, n)
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		s = defineByFields(Class, n)
	default:
		return s
	}
	s.Header = headerAfter(n)
	return s
}

func rustScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_item":
		s = defineByFields(Function, n)
	case "macro_definition":
		s = define(Function, n.Field("name").Text(), n, n.Child("{"))
	case "struct_item", "enum_item", "union_item", "trait_item":
		s = defineByFields(Class, n)
	case "mod_item":
		if n.Field("body").Exists() {
			s = defineByFields(Class, n)
		}
	case "impl_item":
		name := n.Field("type").Find("type_identifier")
		if !name.Exists() {
			name = n.Field("type")
		}
		s = define(Class, name.Text(), n, n.Field("body"))
	default:
		return s
	}
	s.Start = startWith("attribute_item", n)
	return s
}

func cScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_definition":
		s = cFunction(n)
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier", "namespace_definition":
		if !n.Field("body").Exists() {
			return s
		}
		s = defineByFields(Class, n)
		s.Name, _, _ = strings.Cut(s.Name, "<")
		if typedef := n.Parent(); typedef.Kind() == "type_definition" {
			s.Start, s.Header, s.End = typedef.Start(), typedef.Start(), typedef.End()
			if s.Name == "" {
				_, s.Name = cDeclared(typedef)
			}
		}
	default:
		return s
	}
	if n.Parent().Kind() == "template_declaration" {
		s.Start = n.Parent().Start()
	}
	return s
}

// cFunction also sees through what the grammar takes for a function when macros mislead it.
func cFunction(n Node) Scope {
	owner, name := cDeclared(n)
	kind, declarator := Function, n.Field("declarator").Kind()
	if declarator == "identifier" || declarator == "field_identifier" {
		// Not a function, but perhaps "class EXPORT Name {".
		if kind = Class; !strings.HasSuffix(n.Field("type").Kind(), "_specifier") || !n.Field("body").Exists() {
			return Scope{}
		}
	}
	if isControlKeyword(name) || name == "namespace" {
		return Scope{}
	}
	s := define(kind, name, n, n.Field("body"))
	s.owner = owner
	return s
}

// isControlKeyword is true of the words with which, after a syntax error, "if (a) {" passes for a definition.
func isControlKeyword(name string) bool {
	return name == "if" || name == "for" || name == "while" || name == "switch"
}

// cDeclared digs the name out of a declarator such as *Outer::Inner::name(int).
func cDeclared(n Node) (owner, name string) {
	var owners []string
	for n = n.Field("declarator"); ; {
		switch kind := n.Kind(); {
		case kind == "qualified_identifier":
			class, _, _ := strings.Cut(n.Field("scope").Text(), "<")
			owners = append(owners, class)
			n = n.Field("name")
		case kind == "template_function":
			n = n.Field("name")
		case kind == "operator_cast":
			name, _, _ = strings.Cut(n.Text(), "(")
			return strings.Join(owners, "."), name
		case n.Field("declarator").Exists():
			n = n.Field("declarator")
		case strings.HasSuffix(kind, "_declarator"):
			n = n.First()
		default:
			return strings.Trim(strings.Join(owners, "."), "."), n.Text()
		}
	}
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
	s.Start, s.Header, s.End = startWith("decorator", n), headerAfter(n), n.End()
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
