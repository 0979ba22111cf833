package packs

// A Recipe names rules whose findings belong together where they share a context.
type Recipe struct {
	ID          string
	Rules       []string
	Context     Context
	Description string
}

// A Context is how far one pack reaches. The zero value means [Function].
type Context string

// The contexts. A Project pack is never AUTO, since saving one file must not change others.
const (
	Function Context = "function"
	Class    Context = "class"
	File     Context = "file"
	Project  Context = "project"
)

// The one recipe that takes in a finding from outside its context, and that finding's rule.
const (
	httpSafety = "PY_HTTP_SAFETY"
	importSort = "PY-I101-IMPORT-SORT"
)

func builtinRecipes() []Recipe {
	return []Recipe{
		{httpSafety, []string{"PY-S101-UNSAFE-HTTP", "PY-S201-SUBPROCESS-CHECK", importSort}, Function,
			"Calls that can hang or fail unnoticed"},
		{"PY_EXCEPTION_HANDLING", []string{"PY-E201-BROAD-EXCEPT"}, Function,
			"Handlers that catch too much"},
		{"PY_CODE_QUALITY", []string{"PY-Q201-ASSERT-IN-NONTEST", "PY-Q202-PRINT-IN-SRC", "PY-Q203-EVAL-EXEC"}, Function,
			"Shortcuts that do not belong in library code"},
		{"PY_STYLE", []string{"PY-S310-TRAILING-WS", "PY-S311-EOF-NL", "PY-S312-BLANKLINES"}, File,
			"Stray whitespace"},
		{"SH_SAFETY", []string{"SH-S101-UNCHECKED-CD", "SH-S102-RM-EMPTY-VAR", "SH-S103-STRICT-MODE"}, File,
			"Scripts that carry on after a failure"},
		{"YAML_KEYS", []string{"YAML-E101-DUPLICATE-KEY"}, File,
			"Keys that override each other"},
		{"GHA_WORKFLOW_SAFETY", []string{"GHA-S101-PERMISSIONS", "GHA-S102-JOB-TIMEOUT", "GHA-S103-MOVING-REF"}, File,
			"Workflows with no limit on rights, time or versions"},
		{"MD_STYLE", []string{"MD-S310-TRAILING-WS", "MD-S311-EOF-NL"}, File,
			"Stray whitespace"},
		{"MD_INSTALL_SAFETY", []string{"MD-S101-PIPE-TO-SHELL"}, File,
			"Instructions that run a download unseen"},
		{"JS_SAFETY", []string{"JS-S101-FETCH-NO-SIGNAL", "JS-E201-EMPTY-CATCH", "JS-Q203-EVAL"}, Function,
			"Code that can hang, hide errors or run text"},
		{"GO_SAFETY", []string{"GO-S101-HTTP-NO-TIMEOUT", "GO-S201-COMMAND-ERROR"}, Function,
			"Calls that can hang or fail unnoticed"},
	}
}
