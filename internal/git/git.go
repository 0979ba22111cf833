// Package git asks the git program what has changed, and commits changes
// without the user's own.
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

// A Repository is a git working tree. Paths are relative to its top, with slashes.
type Repository struct {
	dir string
	env []string // added to the process's own
}

// Open returns the repository whose top is dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := &Repository{dir: dir}
	prefix, err := r.line(ctx, "rev-parse", "--show-prefix")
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

// withEnv returns the repository with more variables in git's environment.
func (r *Repository) withEnv(variables ...string) *Repository {
	return &Repository{dir: r.dir, env: slices.Concat(r.env, variables)}
}

// run returns what a git command prints, given input.
func (r *Repository) run(ctx context.Context, input string, args ...string) (string, error) {
	// A file monitor is a program that the repository's own configuration names,
	// and an optional lock would make the user's git commands fail while ours run.
	options := []string{"-c", "core.fsmonitor=false", "--no-optional-locks"}
	if args[0] == "hash-object" {
		// Git would refuse to convert some line ends, even just to show the result.
		options = append(options, "-c", "core.safecrlf=false")
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), r.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		// What a git printed before a signal ended it is half a result, and no explanation.
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	if said := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String())); err != nil && said != "" {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimPrefix(said, "fatal: "))
	} else if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return stdout.String(), nil
}

// line runs a command that prints one line.
func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// list runs a command that ends each item with a NUL.
func (r *Repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// gitPath returns the absolute path of one of git's own files, such as "index".
func (r *Repository) gitPath(ctx context.Context, name string) (string, error) {
	path, err := r.line(ctx, "rev-parse", "--git-path", name)
	return r.abs(path), err
}

// abs returns the absolute path of a file that git has named, or "" for none.
func (r *Repository) abs(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir, name)
}

// literal keeps git from reading a path such as pages/[id].tsx as a pattern.
func literal(path string) string { return ":(literal)" + path }
