package treesitter_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A linker does not compare types, so a declaration that differs from tree-sitter's own would corrupt memory in silence.
func TestDeclarationsAreTreeSitters(t *testing.T) {
	if out, err := compare(t, read(t, "api.h"), read(t, "private.h")); err != nil {
		t.Fatalf("our headers differ from the version in go.mod: %v\n%s", err, out)
	}
}

func TestAlteredDeclarationIsNoticed(t *testing.T) {
	api, private := read(t, "api.h"), read(t, "private.h")
	for _, test := range []struct{ right, wrong, named string }{
		{"uint32_t context[3]", "uint32_t context[2]", "TSTreeCursor.context"},
		{"uint32_t row; uint32_t column;", "uint32_t column; uint32_t row;", "TSPoint.row"},
		{"uint32_t offset, TSPoint", "uint64_t offset, TSPoint", "TSInput.read"},
		{"  TSQueryErrorSyntax,\n", "", "TSQueryErrorNodeType"},
		{"uint16_t ts_node_symbol", "uint32_t ts_node_symbol", "ts_node_symbol"},
		{"ts_query_delete", "ts_query_free", "ts_query_free"},
		{"unread[29]", "unread[28]", "StackNode"},
		{"  Array finished_states;\n", "", "TSQueryCursor.depth"},
	} {
		alter := strings.NewReplacer(test.right, test.wrong).Replace
		if out, err := compare(t, alter(api), alter(private)); err == nil || !strings.Contains(out, test.named) {
			t.Errorf("%q in place of %q gave %v, and no word of %s:\n%s", test.wrong, test.right, err, test.named, out)
		}
	}
}

// The comparison reads two headers, so no other file may declare anything of tree-sitter's.
func TestDeclarationsAreInTwoHeaders(t *testing.T) {
	anyDeclaration := regexp.MustCompile(`(?m)^\w.*\bts_\w+\([^{]*\);$|\} TS\w+;|struct TS\w+`)
	files, _ := filepath.Glob("*.[ch]")
	for _, file := range files {
		if found := anyDeclaration.FindString(read(t, file)); (found != "") != (file == "api.h" || file == "private.h") {
			t.Errorf("%s declares %q", file, found)
		}
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// compare compiles assertions about our headers together with tree-sitter's source, and returns what the compiler says.
func compare(t *testing.T, api, private string) (string, error) {
	t.Helper()
	goOutput := func(args ...string) string {
		out, err := exec.Command("go", args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	module := goOutput("list", "-m", "-f", "{{.Dir}}", "github.com/smacker/go-tree-sitter")
	compiler := strings.Fields(goOutput("env", "CC"))
	const preamble = "#include <stack.c>\n#include <query.c>\n"
	program := filepath.Join(t.TempDir(), "compare.c")
	if err := os.WriteFile(program, []byte(preamble+assertions(t, api, true)+assertions(t, private, false)), 0o600); err != nil {
		t.Fatal(err)
	}
	args := slices.Concat(compiler[1:], []string{"-c", "-o", program + ".o", "-I", module, program})
	out, err := exec.Command(compiler[0], args...).CombinedOutput()
	return string(out), err
}

var (
	commentOrDirective = regexp.MustCompile(`(?m)//.*|^#.*`)
	// A declaration ends at a semicolon that is outside braces.
	declaration = regexp.MustCompile(`(?:[^;{]|\{[^}]*\})+;`)
	opaqueType  = regexp.MustCompile(`^typedef struct (\w+) \w+;$`)
	enumType    = regexp.MustCompile(`^typedef enum \{([\w\s,]*)\} (\w+);$`)
	structType  = regexp.MustCompile(`^(?:typedef struct|struct (\w+)) \{([^}]*)\} ?(\w*);$`)
	function    = regexp.MustCompile(`^[\w\s*]*\b(ts_\w+)\(`)
	// A field's name is that of a pointer to a function, or else its last word. Each field needs a semicolon of its own.
	field = regexp.MustCompile(`^[^,]*?(?:\(\*(\w+)\)\(.*|(\w+)(?:\[\d+\])?)$`)
)

// assertions returns C that compiles only if each declaration of a header agrees with the real one.
// The fields of a private struct need not have the real types, only their places and sizes.
func assertions(t *testing.T, header string, isPublic bool) string {
	t.Helper()
	var c checks
	for _, d := range declaration.FindAllString(commentOrDirective.ReplaceAllString(header, ""), -1) {
		d = strings.TrimSpace(d)
		if m := opaqueType.FindStringSubmatch(d); m != nil {
			c.assert(m[1], "sizeof(%s *)", m[1])
		} else if m := enumType.FindStringSubmatch(d); m != nil {
			for value, name := range strings.Fields(strings.ReplaceAll(m[1], ",", " ")) {
				c.assert(name, "%s == %d", name, value)
			}
			c.assert(m[2], "sizeof(%s) == sizeof(int)", m[2])
		} else if m := structType.FindStringSubmatch(d); m != nil {
			c.assertStruct(t, m[1]+m[3], m[2], isPublic)
		} else if m := function.FindStringSubmatch(d); m != nil {
			// The first line fails if there is no such function, and the second if its type differs.
			c.assert(m[1], "sizeof(&%s)", m[1])
			fmt.Fprintln(&c, d)
		} else {
			t.Fatalf("cannot check %q", d)
		}
	}
	return c.String()
}

// checks is C source that is being written.
type checks struct{ strings.Builder }

func (c *checks) assert(name, condition string, args ...any) {
	fmt.Fprintf(c, "_Static_assert(%s, %q);\n", fmt.Sprintf(condition, args...), name)
}

func (c *checks) assertStruct(t *testing.T, name, body string, compareTypes bool) {
	t.Helper()
	fmt.Fprintf(c, "typedef struct {%s} our_%s;\n", body, name)
	c.assert(name, "sizeof(our_%s) == sizeof(%[1]s)", name)
	for f := range strings.SplitSeq(strings.Trim(body, "; \n"), ";") {
		m := field.FindStringSubmatch(strings.TrimSpace(f))
		if m == nil {
			t.Fatalf("cannot check %q in %s", f, name)
		}
		member := m[1] + m[2]
		if member == "unread" {
			continue
		}
		ours := fmt.Sprintf("((our_%s *)0)->%s", name, member)
		theirs := fmt.Sprintf("((%s *)0)->%s", name, member)
		c.assert(name+"."+member, "offsetof(our_%s, %s) == offsetof(%[1]s, %[2]s)", name, member)
		c.assert(name+"."+member, "sizeof(%s) == sizeof(%s)", ours, theirs)
		if compareTypes {
			c.assert(name+"."+member, "__builtin_types_compatible_p(__typeof__(%s), __typeof__(%s))", ours, theirs)
		}
	}
}
