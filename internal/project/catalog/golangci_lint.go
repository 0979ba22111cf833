package catalog

import "github.com/fixpack/fixpack/packs"

func golangciLint() *Tool {
	return &Tool{
		Name:      "golangci-lint",
		Prefix:    "GOLANGCI",
		Languages: []string{"go"},
		Twins: map[string][]string{
			"GO-S101-HTTP-NO-TIMEOUT":  {"GOLANGCI-noctx"},
			"GO-S201-COMMAND-ERROR":    {"GOLANGCI-errcheck"},
			"AST-C101-COMPLEXITY":      {"GOLANGCI-gocyclo", "GOLANGCI-cyclop"},
			"AST-C104-FUNCTION-LENGTH": {"GOLANGCI-funlen"},
		},
		Gates:            []string{"GOLANGCI-gocyclo", "GOLANGCI-cyclop", "GOLANGCI-gocognit", "GOLANGCI-funlen"},
		OrganizesImports: []string{"GOLANGCI-gci", "GOLANGCI-goimports"},
		Recipes:          withPrefix("GOLANGCI", golangciLintRecipes()),
	}
}

// golangciLintRecipes are written as withPrefix reads them. A rule here is a whole linter, so one with many
// checks, such as staticcheck, goes where most of them belong.
func golangciLintRecipes() []packs.Recipe {
	return []packs.Recipe{
		{
			ID: "GOLANGCI_ERRORS", Context: packs.File, Description: "Errors that are dropped, or compared or wrapped wrongly",
			Rules: []string{
				"errcheck errchkjson rowserrcheck forcetypeassert",
				"errorlint err113 wrapcheck errname",
				"nilerr nilnesserr nilnil",
			},
		},
		{
			ID: "GOLANGCI_MODERNIZE", Context: packs.File, Description: "Forms that newer Go has replaced",
			Rules: []string{"modernize exptostd", "intrange copyloopvar", "usestdlibvars perfsprint mirror"},
		},
		{
			ID: "GOLANGCI_UNUSED", Context: packs.File, Description: "Code and values that nothing uses",
			Rules: []string{"unused unparam", "ineffassign wastedassign", "unconvert nolintlint"},
		},
		{
			ID: "GOLANGCI_RESOURCES", Context: packs.File, Description: "Contexts that are not passed on, and things that are not closed",
			Rules: []string{"noctx contextcheck containedctx fatcontext", "bodyclose sqlclosecheck spancheck"},
		},
		{
			ID: "GOLANGCI_BUGS", Context: packs.File, Description: "Likely bugs",
			Rules: []string{"govet", "staticcheck", "gosec", "exhaustive durationcheck makezero asasalint musttag"},
		},
		{
			ID: "GOLANGCI_TESTS", Context: packs.File, Description: "Tests that misuse their framework",
			Rules: []string{"thelper usetesting", "paralleltest tparallel", "testifylint ginkgolinter"},
		},
		{
			ID: "GOLANGCI_COMPLEXITY", Context: packs.Function, Description: "A function that does too much",
			Rules: []string{"gocyclo cyclop gocognit maintidx", "nestif", "funlen"},
		},
		{
			ID: "GOLANGCI_STYLE", Context: packs.File, Description: "Layout, comments and names",
			Rules: []string{
				"gofmt gofumpt goimports gci golines lll",
				"whitespace wsl* nlreturn tagalign",
				"godot misspell dupword godoclint",
				"revive gocritic nakedret predeclared",
			},
		},
	}
}
