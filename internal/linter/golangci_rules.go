package linter

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
)

// golangciFormatters are the formatters, which golangci-lint keeps apart from its linters.
var golangciFormatters = []string{"gci", "gofmt", "gofumpt", "goimports", "golines", "swaggo"}

// golangciSeverities holds the words that linters and configurations commonly use. golangci-lint allows any.
var golangciSeverities = map[string]analysis.Severity{
	"critical": analysis.Critical, "blocker": analysis.Critical,
	"error": analysis.High, "high": analysis.High, "major": analysis.High,
	"warning": analysis.Medium, "medium": analysis.Medium,
	"low": analysis.Low, "minor": analysis.Low, "note": analysis.Low,
	"info": analysis.Info,
}

// golangciSeverity returns the severity of a linter's findings, by what the linter is for.
func golangciSeverity(linter string) analysis.Severity {
	switch linter {
	case goTypeError, "gosec", "bidichk":
		return analysis.High
	case "asasalint", "bodyclose", "contextcheck", "durationcheck", "errcheck", "errchkjson", "errorlint", "exhaustive",
		"fatcontext", "forcetypeassert", "gocheckcompilerdirectives", "gochecksumtype", "govet", "ineffassign",
		"loggercheck", "makezero", "musttag", "nilerr", "nilnesserr", "noctx", "nosprintfhostport", "reassign",
		"rowserrcheck", "spancheck", "sqlclosecheck", "staticcheck", "unused", "zerologlint":
		return analysis.Medium // these look for bugs
	case "godot", "lll", "nlreturn", "tagalign", "whitespace", "wsl", "wsl_v5":
		return analysis.Info // and these at layout
	}
	if slices.Contains(golangciFormatters, linter) {
		return analysis.Info
	}
	return analysis.Low
}

var golangciLinterName = lazy.Regexp(`^\w[\w-]*$`)

func golangciRuleURL(linter string) string {
	switch {
	case linter == goTypeError || !golangciLinterName().MatchString(linter):
		return ""
	case slices.Contains(golangciFormatters, linter):
		return "https://golangci-lint.run/docs/formatters/configuration/#" + linter
	}
	return "https://golangci-lint.run/docs/linters/configuration/#" + linter
}

func describeGolangciLinter(ctx context.Context, j *job, linter string) (string, error) {
	kind := "linters"
	if slices.Contains(golangciFormatters, linter) {
		kind = "formatters"
	}
	out, err := j.run(ctx, j.command("help", kind, "--json"), 0)
	if err != nil {
		return "", err
	}
	var entries []struct{ Name, Description string }
	if err := json.Unmarshal(out.Stdout, &entries); err != nil {
		return "", j.unreadable(out, err)
	}
	for _, entry := range entries {
		if entry.Name == linter {
			return plain(entry.Description), nil
		}
	}
	return "", nil
}
