package shell_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/shell"
	"github.com/fixpack/fixpack/internal/testenv"
)

var valid = []string{
	"", "# only a comment",
	"f() { a; } && b | c",
	"cat <<A <<-'B' | wc # two\n$(a) `b` # c\nA\n\t$(\n\tB\nd",
	"cat <<E\nE\n",
	"a \\\n  b\\\n  >c 2>&1 d",
	"case $a in (b|c) d ;; *) ;; esac",
	"for ((i = 0; i < 3; i++)) { a; }; select b in c; do d; done",
	"time a; coproc b { c; }; ! d &",
	"declare -A m=([a b]=1 [*]=2); m[x y]=3; echo ${m[x y]} ${#m[@]} ${!m*} ${a:1:2} ${a/#b/c} $(( 16#ff ))",
	"a=([1]+=b [2]==)",
	"echo $((cd a; ls) | wc) $(( )); ((a); (b))",
	"if [ -n \"$ZSH_VERSION\" ]; then echo ${(%):-%x} ${=a}; fi",
	"echo `echo \"a`",
	"declare -p >/dev/null a",
	"let $1=$1+2",
	"eval a=(b c)", "alias a=(b)",
	"function f (\n  cd a\n)", "function f ( a )", "function f ( ) { a; }",
	"if a; then\n  b=`c\n  \"d`\nfi", "echo \"$((cd a\nls) | wc)\"", "((a\nb c); d)", "echo \"${(f)a\n}\"", "cat <<E\n`a\n\"b`\nE",
	"[[ a =~ ^(b|c)#$ && ! -f d ]]",
}

// These are valid too, but the library cannot be brought to read them.
var doubtful = []string{"export a-b=1", "a=(b) c", "! ! a", "cat <<$E\na\n$E", "(())"}

var invalid = []string{
	"if a; then b", "if a; then\nfi", "a\nfi", "f() {\n}", "f() {\na", "f()\na", "a\n}",
	"if a; then b; else c; else d; fi", "for a in b; c; done", "case a in b) c; d) e;; esac",
	"echo \"a", "echo 'a", "echo ${a", "echo $(a", "echo `a", "echo $((1 + 2)", "a &&", "a | | b", "a >", "echo a (b)",
	"echo $(if a)", "function f (\na",
	// Marks that open nothing do not hide the fault between them.
	"# `a'\nfi\n# `b'", "if a; then # `a'\ndone\nfi # `b'", "echo '`'\nfi\necho '`'", "a=`b\nc`\nfi\nd=`e`",
	"cat <<'E'\n`\nE\nfi\n# `", "# ${\nfi\n# }", "# ((\nfi\n# ))", "echo \\`\nfi\necho `a`",
}

func parse(t testing.TB, src, interpreter string) shell.Tree {
	t.Helper()
	tree, err := shell.Parse([]byte(src), interpreter)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	return tree
}

func isRefused(tree shell.Tree) bool { return tree.Fault != nil && !tree.Fault.Doubtful }

func TestFaults(t *testing.T) {
	for _, eol := range []string{"\n", "\r\n"} {
		for _, src := range valid {
			if fault := parse(t, strings.ReplaceAll(src+"\n", "\n", eol), "bash").Fault; fault != nil {
				t.Errorf("%q with %q has the fault %+v", src, eol, fault)
			}
		}
		for _, src := range doubtful {
			if tree := parse(t, strings.ReplaceAll(src+"\n", "\n", eol), "bash"); isRefused(tree) {
				t.Errorf("%q with %q has the fault %+v", src, eol, tree.Fault)
			}
		}
		for _, src := range invalid {
			if tree := parse(t, strings.ReplaceAll(src+"\n", "\n", eol), "bash"); !isRefused(tree) {
				t.Errorf("%q with %q passes, with the fault %+v", src, eol, tree.Fault)
			}
		}
	}
}

func TestBashAgrees(t *testing.T) {
	bash := testenv.Tool(t, "bash")
	if exec.Command(bash, "-c", "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502))").Run() != nil {
		t.Skip("before 5.2, bash -n does not look into a substitution")
	}
	for want, scripts := range map[bool][]string{true: append(valid, doubtful...), false: invalid} {
		for _, src := range scripts {
			if out, err := exec.Command(bash, "-n", "-c", src).CombinedOutput(); (err == nil) != want {
				t.Errorf("%q: bash -n gives %v: %s", src, err, out)
			}
		}
	}
}

func TestDialectsAndPayloads(t *testing.T) {
	for _, test := range []struct {
		interpreter, src string
		refused          bool
	}{
		{"dash", "f() echo a\nfunction=1; select b\n", false},
		{"sh", "a=(b c); [[ -n $a ]]\n", false},
		{"ksh", "cat |&\nprint ${ a;} ${.sh.version}\ncase a { b) c;; }\n", false},
		{"ksh", "typeset -T T=(\n  f() { a; }\n)\nnamespace n {\n  a\n}\n", false},
		{"ksh", "if a; then\n  b\n", true},
		{"zsh", "for a (b c) { d }\nif [[ a ]] { b }\n", false},
		{"", "\n@test \"a\" {\n  b\n}\n@test no quotes {\n  b\n}\n", false},
		{"bats", "\n@test \"a\" {\n  b\n", true},
		{"sh", "tail -n +3 \"$0\" | tar x; exit 0\n)(\"\n", false},
		{"sh", "# \\\nexec wish \"$0\"\nproc a {} {\n}\n", false},
		{"sh", "a )\nexit\n)(\"\n", true},
		{"sh", "exec >log\n)(\"\n", true},
		{"sh", "exit 1\nfi\n", true},
		{"sh", "exit \\\n>\n", true},
		{"sh", "  exit 1\n}\n", true},
		{"bash", "\ufeffif a; then b; fi\n", false},
		{"bash", "cat <<E\na\n", true}, // bash only warns, and takes the rest of the script for text
	} {
		if tree := parse(t, test.src, test.interpreter); isRefused(tree) != test.refused {
			t.Errorf("%s: %q has the fault %+v", test.interpreter, test.src, tree.Fault)
		}
	}
}

func TestLimits(t *testing.T) {
	const many = 100_000
	for _, test := range []struct {
		src  string
		want error
	}{
		{strings.Repeat("( ", many), flat.TooDeep},
		{strings.Repeat("$(", many), flat.TooDeep},
		{strings.Repeat("${a:-", many), flat.TooDeep},
		{"echo $" + strings.Repeat("(", many), flat.TooDeep},
		{strings.Repeat("if a; then ", many), flat.TooDeep},
		{"[[ " + strings.Repeat("! ", many), flat.TooDeep},
		{strings.Repeat("a && ", many) + "a", flat.TooDeep},
		{"echo " + strings.Repeat("+", 3_600_000), flat.TooLarge},
		{strings.Repeat("if a; then ", 300) + "b" + strings.Repeat("; fi", 300), nil},
		{"echo $((" + strings.Repeat("1 + ", many) + "1))", nil},
		{"cat <<E\n" + strings.Repeat("$a ", many) + "\nE\n", nil},
	} {
		if tree, err := shell.Parse([]byte(test.src), "bash"); !errors.Is(err, test.want) || tree.Fault != nil {
			t.Errorf("%.30q gives %v and the fault %+v, want %v", test.src, err, tree.Fault, test.want)
		}
	}
}

// Whatever the text, the nodes must be in order and each within its parent.
func FuzzParse(f *testing.F) {
	for _, src := range append(append(valid, doubtful...), invalid...) {
		f.Add(src, uint8(0))
		f.Add(strings.ReplaceAll(src, "\n", "\r\n")+"\nexit\n)", uint8(1))
	}
	interpreters := []string{"bash", "sh", "ksh", "zsh"}
	f.Fuzz(func(t *testing.T, src string, which uint8) {
		if !utf8.ValidString(src) {
			return
		}
		tree, err := shell.Parse([]byte(src), interpreters[int(which)%len(interpreters)])
		if err != nil {
			return
		}
		if root := tree.Nodes[0]; root.Start != 0 || int(root.End) != len(src) || int(root.After) != len(tree.Nodes) {
			t.Fatalf("the root is %+v", root)
		}
		for i := 1; i < len(tree.Nodes); i++ {
			n := tree.Nodes[i]
			parent := tree.Nodes[n.Parent]
			if n.Start < tree.Nodes[i-1].Start || n.End < n.Start || n.End > parent.End || n.After > parent.After || n.Symbol == 0 {
				t.Fatalf("node %d is %+v, in %+v", i, n, parent)
			}
		}
	})
}
