package shell

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// namedKinds follow tree-sitter's grammar for Bash, in which a team writes its query rules.
var namedKinds = strings.Fields(`program comment payload
	list pipeline negated_command redirected_statement prefixed_command
	command test_command declaration_command variable_assignments variable_assignment variable_name subscript array
	compound_statement subshell function_definition
	if_statement elif_clause else_clause while_statement for_statement c_style_for_statement do_group case_statement case_item
	file_redirect heredoc heredoc_body
	word concatenation string string_content raw_string simple_expansion expansion
	arithmetic_expansion command_substitution process_substitution`)

// tokens are the keywords and operators that get a node. Each comes before any that it begins with.
var tokens = strings.Fields(`&& || ;;& ;; ;& ; |& | & ( ) { } += if then elif else fi done do esac`)

// operators stand in an expansion, such as ${name:-default}.
var operators = strings.Fields(`:- := :? :+ : - = ? + ## # %% % // / ^^ ^ ,, , @ ! *`)

// Names holds the kinds and fields of a script's nodes.
var Names = &flat.Names{
	Kinds:  slices.Concat(namedKinds, tokens, operators),
	Fields: []string{"", "name", "argument", "value", "variable", "condition", "body", "operator"},
}

var symbols = func() map[string]uint16 {
	byKind := map[string]uint16{}
	for symbol, kind := range Names.Kinds {
		byKind[kind] = uint16(symbol)
	}
	return byKind
}()

// A builder writes a flat tree from left to right. It is told of the named nodes, and finds the rest in
// the text between them: keywords, operators, comments and here-documents.
type builder struct {
	src   []byte
	nodes []flat.Node
	// at is the offset up to which the text has its nodes. It never goes back, so the nodes are in order.
	at int
	// parent is the index of the innermost open node, and depth is the number of open nodes.
	parent int32
	depth  int
	// tooDeep says that a part of the tree was left out for its depth.
	tooDeep bool
	// pending holds the here-documents that begin after the next line end.
	pending []*syntax.Redirect
}

// open begins a node, which takes all that follows as its children until close.
func (b *builder) open(kind, field string, start int) {
	b.advance(start)
	b.push(kind, field)
}

// push begins a node at the current offset.
func (b *builder) push(kind, field string) {
	node := flat.Node{Start: uint32(b.at), Parent: b.parent, Symbol: symbols[kind], Field: uint8(slices.Index(Names.Fields, field))}
	if int(node.Symbol) < len(namedKinds) {
		node.Flags = flat.Named
	}
	if kind == "comment" || kind == "heredoc" {
		node.Flags |= flat.Extra
	}
	b.parent = int32(len(b.nodes))
	b.depth++
	b.nodes = append(b.nodes, node)
}

// close ends the innermost open node with its last child.
func (b *builder) close() {
	node := &b.nodes[b.parent]
	node.End = uint32(b.at)
	node.After = int32(len(b.nodes))
	b.parent = node.Parent
	b.depth--
}

// closeAt ends the innermost open node at end.
func (b *builder) closeAt(end int) {
	b.advance(end)
	b.close()
}

// leaf adds a node with no children, from the current offset to end.
func (b *builder) leaf(kind, field string, end int) {
	b.push(kind, field)
	b.skipTo(end)
	b.close()
}

func (b *builder) skipTo(offset int) { b.at = max(b.at, min(offset, len(b.src))) }

// isFull reports whether the tree may not get deeper. Each cycle of calls asks before it opens a node.
func (b *builder) isFull() bool {
	b.tooDeep = b.tooDeep || b.depth >= flat.MaxDepth
	return b.tooDeep
}

// advance adds nodes for what lies between the last node and offset.
func (b *builder) advance(offset int) {
	offset = min(offset, len(b.src))
	if b.isInText() {
		b.skipTo(offset)
	}
	for b.at < offset {
		switch rest := b.src[b.at:offset]; {
		case rest[0] == ' ' || rest[0] == '\t':
			b.at++
		case bytes.HasPrefix(rest, []byte("\\\n")), bytes.HasPrefix(rest, []byte("\\\r\n")):
			b.at += bytes.IndexByte(rest, '\n') + 1
		case rest[0] == '#':
			b.leaf("comment", "", b.at+max(1, lineEnd(rest, 0)))
		case (rest[0] == '\n' || rest[0] == '\r') && b.hasDocumentBefore(offset):
			b.documents()
		default:
			if !b.token(tokens, "", offset) {
				b.at++
			}
		}
	}
}

// isInText reports whether the text between the open node's children is part of a word, where "#" begins no comment.
func (b *builder) isInText() bool {
	switch Names.Kinds[b.nodes[b.parent].Symbol] {
	case "concatenation", "string", "simple_expansion", "expansion", "subscript", "arithmetic_expansion", "heredoc", "heredoc_body":
		return true
	}
	return false
}

// token adds the first of kinds that stands at the current offset and ends by limit. It reports whether one does.
func (b *builder) token(kinds []string, field string, limit int) bool {
	rest := b.src[b.at:max(b.at, min(limit, len(b.src)))]
	for _, kind := range kinds {
		if len(rest) > 0 && rest[0] == kind[0] && bytes.HasPrefix(rest, []byte(kind)) {
			b.leaf(kind, field, b.at+len(kind))
			return true
		}
	}
	return false
}

// hasDocumentBefore reports whether a pending here-document begins by offset. A line end within a
// substitution does not begin those of the command around it.
func (b *builder) hasDocumentBefore(offset int) bool {
	if len(b.pending) == 0 {
		return false
	}
	body := b.pending[0].Hdoc
	return body == nil || offsetOf(body.Pos()) <= offset
}

// documents adds the pending here-documents. Each runs from the line end above its text to the end of its closing word.
func (b *builder) documents() {
	pending := b.pending
	b.pending = nil
	for _, redirect := range pending {
		b.push("heredoc", "")
		start := nextLine(b.src, b.at)
		end := lineEnd(b.src, start)
		if body := redirect.Hdoc; body != nil {
			end = b.endOf(body)
			b.open("heredoc_body", "", start)
			for _, part := range body.Parts {
				if _, isText := part.(*syntax.Lit); !isText {
					b.part(part, "")
				}
			}
			b.closeAt(lineStart(b.src, end))
		}
		b.closeAt(end)
	}
}

// endOf returns the end of a word or the like. The library counts in a CR or an escaped line end that follows it.
func (b *builder) endOf(n syntax.Node) int {
	before := b.src[:min(offsetOf(n.End()), len(b.src))]
	for {
		length := len(before)
		for _, suffix := range []string{"\r", "\\\n", "\\\r\n"} {
			before = bytes.TrimSuffix(before, []byte(suffix))
		}
		if len(before) == length {
			return length
		}
	}
}
