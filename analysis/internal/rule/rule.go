// Package rule holds the types that a rule is written with: its declaration, the pass
// in which it sees one piece of a file, and the reports that it makes.
//
// A rule's reports must depend only on the piece and on what it asks of the pass,
// because they are cached until one of those changes.
package rule

import (
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Severity says how much a finding matters.
type Severity string

// The severities, least first.
const (
	Info     Severity = "info"
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Safety says how far a fix can be trusted.
type Safety string

// The safeties, safest first.
const (
	Safe    Safety = "safe"
	Guarded Safety = "guarded"
	Review  Safety = "review"
)

// Doc describes a rule to users and to scoring. It is public as analysis.Rule, whose comment lists these fields too.
type Doc struct {
	// ID names the rule, as in "PY-S101-UNSAFE-HTTP".
	ID string
	// Languages are the names of the languages that the rule checks.
	Languages []string
	// Summary says what the rule finds, in Markdown.
	Summary string
	// Why says why that matters and what is left alone, in Markdown.
	Why string
	// Example is code that has the finding, in the first of Languages.
	Example string
	// UseInstead is the Example, written so that it has no finding.
	UseInstead string
	// Fix says what the fix does and when there is none, in Markdown.
	Fix string
	// References are the URLs of pages that say more.
	References []string
	// Severity is that of the rule's findings. A rule that grades them gives the lowest.
	Severity Severity
	// Complexity is the effort of the change, from 0 to 1.
	Complexity float64
	// Safety is that of the usual fix, or "" for a rule that has none.
	Safety Safety
	// Always says that the fix applies whatever R* is, unless a policy says otherwise.
	Always bool
	// OrganizesImports says that the fix sorts imports. Editors offer it as "Organize imports".
	OrganizesImports bool
}

// A Rule is one check.
type Rule struct {
	// Doc is what users and scoring see of the rule.
	Doc
	// Aliases are other linters' codes for the same check. A comment that suppresses one of them suppresses this rule too.
	Aliases []string
	// Kinds are the kinds of node for which Check is called. With none, it is called once with the piece's root.
	Kinds []string
	// Check looks at a node, and tells the pass of any finding.
	Check func(*Pass, syntax.Node)
}

// A Report is a finding as a rule sees it, with offsets in the piece.
type Report struct {
	// Span is the code that is underlined.
	syntax.Span
	// Message says what is wrong, in one line.
	Message string
	// Severity, if set, overrides the rule's.
	Severity Severity
	// Fix is nil if the rule has none to offer here.
	Fix *Fix
	// Aliases, if set, take the place of the rule's.
	Aliases []string
	// Block says that the span holds several statements. A bare comment such as "# noqa" on the last of them does not suppress the report.
	Block bool
	// Measured is the figure that a gate found, such as the number of parameters.
	Measured int
	// Limit is the highest figure that the gate allows.
	Limit int
	// Advice tells a coding agent what to do where there is no fix.
	Advice []Advice
}

// An Advice is one instruction for fixing a finding by hand.
type Advice struct {
	// Text has "{lines}" wherever it refers to code, since a piece does not know its line numbers in the file.
	Text string
	// Spans holds the code that each "{lines}" stands for, in order.
	Spans []syntax.Span
}

// A Fix is the edits that remove the cause of a report.
type Fix struct {
	// Title says what the fix does, as an editor's menu shows it.
	Title string
	// Safety, if set, overrides the rule's.
	Safety Safety
	// Edits have offsets in the piece.
	Edits []text.Edit
	// Needs names what the fix needs at the top of the file, such as an import. Language.Provide adds each.
	Needs []string
}

// Insert returns the edit that inserts s at offset.
func Insert(offset int, s string) text.Edit { return text.Edit{Start: offset, End: offset, New: s} }

// Replace returns the edit that puts s in the place of span.
func Replace(span syntax.Span, s string) text.Edit {
	return text.Edit{Start: span.Start, End: span.End, New: s}
}

// A Language is what the rules of one language share. Every field is optional.
type Language struct {
	// Prepare runs before the rules see a piece. It returns the pass's Facts, and
	// the names that the piece binds for the rest of the file.
	Prepare func(*syntax.Piece) (facts any, exports []Binding)
	// Provide returns the edits, with offsets in the file, that meet one of a fix's Needs.
	Provide func(file *syntax.File, settings *Settings, need string) (edits []text.Edit, ok bool)
	// Gap returns where Prepare stopped reading, in a language that has no grammar.
	Gap func(*Pass) *syntax.Gap
	// Comments finds the comments in a language that has no grammar.
	Comments func(*Pass) []Comment
	// Annotate returns the edit that adds a comment about offset, in a language that has no line comments.
	Annotate func(src string, offset int, words string) (edit text.Edit, ok bool)
	// BodyStart returns the first offset at which a comment can stand, in such a language.
	BodyStart func(src string) int
}

// A Comment is a comment that may hold a suppression.
type Comment struct {
	// Span includes the comment's delimiters.
	syntax.Span
	// Reach, if set, is the end of the text that the comment applies to.
	Reach int
}

// A Binding is a fact that one piece exports to the rest of the file, such as what an imported name refers to.
type Binding struct {
	// Name is the key under which Pass.Global finds the value.
	Name string
	// Value means what the language's rules take it to mean.
	Value string
	// Replaces says that the value takes the place of those that the name was given above, instead of joining them.
	Replaces bool
}

// Settings are the values that rules take from the policy, with the defaults filled in.
type Settings struct {
	// HTTPTimeout is the number of seconds that fixes add to a call.
	HTTPTimeout float64
	// MaxComplexity is the limit on a function's cyclomatic complexity.
	MaxComplexity int
	// MaxParameters is the limit on a function's parameters, or 0 for none.
	MaxParameters int
	// MaxNesting is the limit on the depth of a function's blocks, or 0 for none.
	MaxNesting int
	// MaxFunctionLines is the limit on a function's lines of code, or 0 for none.
	MaxFunctionLines int
	// Imports holds the project's settings for the order of imports.
	Imports ImportOrder
	// Rules holds the rules that a comment can name: the built-in ones and the project's, even if they are off.
	Rules []suppress.Rule
}

// ImportOrder tells the import rule what a Python project's layout and its Ruff or isort settings say.
// It is public as analysis.ImportOrder, whose comment lists these fields too.
type ImportOrder struct {
	// Off says that the project asks for an order that the rule does not implement.
	Off bool
	// StandardLibrary holds the modules, or patterns with *, that the project counts as standard.
	StandardLibrary []string
	// ThirdParty holds those that it counts as other people's.
	ThirdParty []string
	// FirstParty holds those that it counts as its own.
	FirstParty []string
	// LocalFolder holds those that it sorts with the relative imports.
	LocalFolder []string
	// Package is the top-level package that the file is part of.
	Package string
	// Sources are the top-level modules in the project's source folders.
	Sources []string
}
