package linter

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

// Format returns a file's text as a formatter prints it. root is absolute.
// The error is ctx.Err() if the run was cancelled, and otherwise an [*Error].
func Format(ctx context.Context, root string, f *policy.Formatter, file File) (string, error) {
	const table = "[[formatters]]"
	name := f.Command[0]
	program, err := process.NewLocator(root, f.Dir).Find(name, path.Dir(file.Path))
	if err != nil {
		return "", &Error{Linter: name, Problem: "is neither in the project nor on PATH", Remedy: "install it, or change command in " + table}
	}
	command := process.Command{Program: program, Dir: filepath.Join(root, f.Dir), Stdin: file.Text, Timeout: f.Timeout}
	argument := pathArgument(command.Dir, filepath.Join(root, file.Path))
	for _, arg := range f.Command[1:] {
		command.Args = append(command.Args, strings.ReplaceAll(arg, policy.FilePlaceholder, argument))
	}

	out, err := process.Run(ctx, command)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", unfinished(name, table, f.Timeout, out, err)
	case out.ExitCode != 0:
		problem := fmt.Sprintf("exited with status %d on %s", out.ExitCode, text.ShowPath(file.Path))
		return "", &Error{Linter: name, Problem: problem, Output: quote(out), Remedy: "check the file, and command in " + table}
	case isBlank(string(out.Stdout)) && !isBlank(file.Text):
		remedy := "make command in " + table + " read standard input and print the result"
		return "", &Error{Linter: name, Problem: "printed nothing for " + text.ShowPath(file.Path), Output: quote(out), Remedy: remedy}
	}
	return string(out.Stdout), nil
}

// Tidy returns src as a linter's own fixer would format it after its fixes. Most leave it as it is.
func Tidy(l *policy.Linter, src string) string {
	if a := adapterFor(l); a != nil && a.tidy != nil {
		return a.tidy(src)
	}
	return src
}

// isBlank reports whether src holds nothing that a formatter must keep.
func isBlank(src string) bool {
	return strings.TrimSpace(strings.TrimPrefix(src, text.BOM)) == ""
}
