// Package git runs the git program. It asks what has changed and what is
// ignored, and commits fixpack's edits while leaving the user's uncommitted.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrUnavailable is wrapped by the error of [Open].
var ErrUnavailable = errors.New("git cannot be used here")

// A Repository is a git working tree. Paths are relative to its top folder, with slashes.
type Repository struct {
	dir string
	env []string // variables that git gets besides those of this process
}

// Open returns the repository whose top folder is dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := &Repository{dir: dir}
	prefix, err := r.runLine(ctx, "rev-parse", "--show-prefix")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: the git program is not on PATH", ErrUnavailable)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	case prefix != "":
		return nil, fmt.Errorf("%w: %s is not the top of its repository", ErrUnavailable, dir)
	}
	return r, nil
}

// withEnv returns a copy of the repository with more variables in git's environment.
func (r *Repository) withEnv(variables ...string) *Repository {
	return &Repository{dir: r.dir, env: slices.Concat(r.env, variables)}
}

// run runs a git command with input on its standard input, and returns its standard output, even if it fails.
func (r *Repository) run(ctx context.Context, input string, args ...string) (string, error) {
	// core.fsmonitor would run a program that the repository's own configuration names.
	// Optional locks would make the user's git commands fail while ours run.
	options := []string{"-c", "core.fsmonitor=false", "--no-optional-locks"}
	if args[0] == "hash-object" {
		// With safecrlf, git refuses to convert some line ends, even just to show the result.
		options = append(options, "-c", "core.safecrlf=false")
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), r.env...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		output := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String()))
		return stdout.String(), commandError(args[0], err, output)
	}
	return stdout.String(), nil
}

// commandError returns the error for a git command that failed with err. It
// quotes git's output if that explains the failure, and otherwise wraps err.
func commandError(command string, err error, output string) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	// After a signal the output is half a result, not an explanation.
	killed := ok && !exit.Exited()
	if killed || output == "" {
		return fmt.Errorf("git %s: %w", command, err)
	}
	return fmt.Errorf("git %s: %s", command, strings.TrimPrefix(output, "fatal: "))
}

// runLine runs a command that prints one line, and returns it without its newline.
func (r *Repository) runLine(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// runList runs a command that ends each item with a NUL, and returns the items.
func (r *Repository) runList(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// gitPath returns the absolute path of one of git's own files, such as "index".
func (r *Repository) gitPath(ctx context.Context, name string) (string, error) {
	path, err := r.runLine(ctx, "rev-parse", "--git-path", name)
	return r.abs(path), err
}

// abs makes a path that git printed absolute. It leaves "" as it is.
func (r *Repository) abs(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir, name)
}

// literal keeps git from reading a path such as pages/[id].tsx as a pattern.
func literal(path string) string { return ":(literal)" + path }
