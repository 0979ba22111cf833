package python_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
)

// A verdict is what CPython makes of a source.
type verdict struct {
	ParseError, CompileError string
	Nodes                    []struct {
		Class string
		Place [4]int
	}
}

// cpython starts the newest Python that the parser knows, and returns a function that asks it about a source.
func cpython(t *testing.T) func(src string) verdict {
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "python3.15"), "testdata/ask_cpython.py")
	cmd.Stderr = os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	questions, answers := json.NewEncoder(in), json.NewDecoder(bufio.NewReader(out))
	return func(src string) (v verdict) {
		if err := questions.Encode(src); err != nil {
			t.Fatal(err)
		}
		if err := answers.Decode(&v); err != nil {
			t.Fatalf("asking about %q: %v", src, err)
		}
		return v
	}
}

var (
	// compilersErrors are those of ours that CPython's compiler finds, and not its parser.
	compilersErrors = regexp.MustCompile(`" is outside a|is repeated$|must come before all|must be the last$`)
	// unknownNames are CPython's errors about the name of a character or of an encoding. The parser does not look those up.
	unknownNames = regexp.MustCompile(`unknown Unicode character name|unknown encoding|encoding problem|'ascii' codec`)
	// brokenSpecification matches a line break between a field in a format specification and the end of that.
	brokenSpecification = regexp.MustCompile(`\}[^{}"']*[\r\n][^{}"']*\}`)
)

// isAllowedByPython312 reports whether CPython's error is about a line break after a format specification.
func isAllowedByPython312(src string, v verdict) bool {
	return strings.Contains(v.ParseError, "newlines are not allowed in format specifiers") ||
		strings.Contains(v.ParseError, "unterminated f-string") && brokenSpecification.MatchString(src)
}

// hasBareGenerator reports whether file has an f"{a for a in b}", as Python allowed up to 3.11.
func hasBareGenerator(file *syntax.File) (found bool) {
	for _, part := range file.Parts {
		part.Root().Walk(func(n syntax.Node) bool {
			found = found || n.Kind() == "generator_expression" && n.First().Start() == n.Start()
			return !found
		})
	}
	return found
}

// disagreement says how our parse of src differs from CPython's, or returns "".
func disagreement(src string, v verdict) string {
	file := parse(src)
	errs := file.Errors()
	if v.CompileError != "" {
		errs = slices.DeleteFunc(errs, func(e syntax.Error) bool { return compilersErrors.MatchString(e.Message) })
	}
	switch {
	// CPython fails in this way, and so gives no verdict, on a {field=} within a format specification.
	case strings.Contains(v.ParseError, "field 'value' is required for Constant"):
	case v.ParseError == "" && len(errs) > 0:
		return fmt.Sprintf("only we reject it: %v", errs)
	case v.ParseError == "":
		return cmp.Diff(theirNodes(src, v), ourNodes(file))
	case len(errs) == 0 && !unknownNames.MatchString(v.ParseError) && !isAllowedByPython312(src, v) && !hasBareGenerator(file):
		return "only CPython rejects it: " + v.ParseError
	}
	return ""
}

// classes gives the class in Python's ast for each kind of node that has the same extent there.
var classes = map[string]string{
	"call": "Call", "attribute": "Attribute", "subscript": "Subscript", "slice": "Slice", "keyword_argument": "keyword",
	"binary_operator": "BinOp", "unary_operator": "UnaryOp", "not_operator": "UnaryOp", "comparison_operator": "Compare",
	"conditional_expression": "IfExp", "lambda": "Lambda", "named_expression": "NamedExpr", "await": "Await", "yield": "Yield",
	"list": "List", "set": "Set", "dictionary": "Dict", "list_splat": "Starred", "generator_expression": "GeneratorExp",
	"list_comprehension": "ListComp", "set_comprehension": "SetComp", "dictionary_comprehension": "DictComp",
	"augmented_assignment": "AugAssign", "return_statement": "Return", "raise_statement": "Raise", "assert_statement": "Assert",
	"delete_statement": "Delete", "pass_statement": "Pass", "break_statement": "Break", "continue_statement": "Continue",
	"global_statement": "Global", "nonlocal_statement": "Nonlocal", "type_alias_statement": "TypeAlias",
	"import_statement": "Import", "import_from_statement": "ImportFrom", "future_import_statement": "ImportFrom",
	"if_statement": "If", "for_statement": "For", "while_statement": "While", "try_statement": "Try", "with_statement": "With",
	"except_clause": "ExceptHandler", "except_group_clause": "ExceptHandler", "match_statement": "Match",
	"function_definition": "FunctionDef", "class_pattern": "MatchClass", "dict_pattern": "MatchMapping", "union_pattern": "MatchOr",
	"complex_pattern": "BinOp",
}

// classOf returns the class that Python's ast has for n, or "" if it has no node of the same extent.
func classOf(n syntax.Node) string {
	inCase := n.Parent().Kind() == "case_pattern" || n.Parent().Kind() == "union_pattern"
	switch kind := n.Kind(); {
	case !n.Named():
		return ""
	case kind == "list_pattern" && !inCase:
		return "List"
	case kind == "list_splat_pattern" && !strings.Contains(n.Parent().Kind(), "parameter"):
		return "Starred"
	case kind == "dictionary_splat" && n.Parent().Kind() == "argument_list":
		return "keyword"
	case kind == "assignment" && n.Parent().Kind() != "assignment":
		return "Assign"
	}
	return classes[n.Kind()]
}

func ourNodes(file *syntax.File) (nodes []string) {
	add := func(class string, start, end int) { nodes = append(nodes, fmt.Sprintln(start, end, class)) }
	for _, part := range file.Parts {
		part.Root().Walk(func(n syntax.Node) bool {
			start, end := part.Offset+n.Start(), part.Offset+n.End()
			switch kind := n.Kind(); {
			// There an elif is an if within the else of the one before.
			case kind == "elif_clause":
				add("If", start, part.Offset+n.Parent().End())
			// There a pattern's signs and dots are expressions.
			case (kind == "-" || kind == "+") && strings.HasSuffix(n.Parent().Kind(), "_pattern"):
				if n.Parent().Kind() != "complex_pattern" || !n.Previous().Exists() {
					add("UnaryOp", start, part.Offset+n.Next().End())
				}
			case kind == "." && n.Parent().Kind() == "dotted_name" && strings.HasSuffix(n.Parent().Parent().Kind(), "_pattern"):
				add("Attribute", part.Offset+n.Parent().Start(), part.Offset+n.Next().End())
			case classOf(n) != "":
				if n.Previous().Kind() == "lazy" {
					start = part.Offset + n.Previous().Start()
				}
				add(classOf(n), start, end)
			}
			return true
		})
	}
	// A class may span several pieces.
	for _, s := range file.Scopes() {
		if s.Kind == syntax.Class {
			add("ClassDef", s.Header, s.End)
		}
	}
	slices.Sort(nodes)
	return nodes
}

var sameClass = map[string]string{
	"AsyncFunctionDef": "FunctionDef", "AsyncFor": "For", "AsyncWith": "With", "TryStar": "Try", "YieldFrom": "Yield", "AnnAssign": "Assign",
}

func theirNodes(src string, v verdict) (nodes []string) {
	compared := map[string]bool{"ClassDef": true, "Assign": true}
	for _, class := range classes {
		compared[class] = true
	}
	lines := text.NewMapper(src)
	offset := func(line, column int) int {
		if line == 1 && strings.HasPrefix(src, text.BOM) {
			column += len(text.BOM)
		}
		return lines.LineStart(line-1) + column
	}
	for _, n := range v.Nodes {
		if same, ok := sameClass[n.Class]; ok {
			n.Class = same
		}
		if compared[n.Class] {
			nodes = append(nodes, fmt.Sprintln(offset(n.Place[0], n.Place[1]), offset(n.Place[2], n.Place[3]), n.Class))
		}
	}
	slices.Sort(nodes)
	return nodes
}

// libraryFiles returns every nth file of the installed standard library that is in UTF-8.
func libraryFiles(t testing.TB, nth int) map[string]string {
	files, count := map[string]string{}, 0
	err := filepath.WalkDir(testenv.PythonLibrary(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".py" || strings.Contains(path, "-packages") {
			return err
		}
		if count++; count%nth != 0 {
			return nil
		}
		src, err := os.ReadFile(path)
		if utf8.Valid(src) {
			files[path] = string(src)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

// sampleAndWhole runs a test on a part of its input, and with FIXPACK_LONG on all of it.
func sampleAndWhole(t *testing.T, test func(t *testing.T, nth int)) {
	t.Run("sample", func(t *testing.T) { test(t, 50) })
	t.Run("whole", func(t *testing.T) {
		testenv.Long(t)
		test(t, 1)
	})
}

func TestLibraryParsesAsInCPython(t *testing.T) {
	sampleAndWhole(t, func(t *testing.T, nth int) {
		ask, files := cpython(t), libraryFiles(t, nth)
		for path, src := range files {
			if difference := disagreement(src, ask(src)); difference != "" {
				t.Errorf("%s: %s", path, difference)
			}
		}
		t.Logf("%d files", len(files))
	})
}

func TestCasesParseAsInCPython(t *testing.T) {
	ask := cpython(t)
	for _, src := range validSources(t) {
		v := ask(src)
		if difference := disagreement(src, v); difference != "" || v.ParseError != "" {
			t.Errorf("%s\n%s%s", src, v.ParseError, difference)
		}
	}
	for src := range invalidSources {
		if v := ask(src); v.ParseError == "" && v.CompileError == "" {
			t.Errorf("CPython accepts %q", src)
		}
	}
}
