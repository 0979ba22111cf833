// Package rerank lets a model choose among the best anchors for a request. The model is behind
// a command, which gets a prompt on its standard input and answers with numbers.
package rerank

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

// Choices is how many suggestions the model chooses among.
const Choices = 10

// maxAnswerBytes leaves room for a model that thinks aloud.
const maxAnswerBytes = 1 << 20

// A Reranker runs a policy's rerank command.
type Reranker struct {
	root    string
	command *policy.Reranker
}

// New returns a reranker for the project at root, which is absolute. The user must have agreed to run the command.
func New(root string, command *policy.Reranker) *Reranker { return &Reranker{root, command} }

// Reorder puts the suggestions that the model chooses first, in its order, and the file of the
// first one before the other files. Nothing else changes. With an error, it returns result as it is.
func (r *Reranker) Reorder(ctx context.Context, request string, result anchors.Result) (anchors.Result, error) {
	offered := result.Suggestions[:min(len(result.Suggestions), Choices)]
	if len(offered) < 2 {
		return result, nil
	}
	answer, err := r.ask(ctx, prompt(request, offered))
	if err != nil {
		return result, err
	}
	chosen, err := parseAnswer(answer, offered)
	if err != nil {
		return result, err
	}
	suggestions := moveToFront(result.Suggestions, chosen)
	best := suggestions[0]
	files := result.Files
	if i := slices.IndexFunc(files, func(f anchors.FileSuggestion) bool { return f.File == best.File }); i >= 0 {
		files = moveToFront(files, []int{i})
	}
	return anchors.Result{Suggestions: suggestions, Files: files}, nil
}

// moveToFront returns the elements of list at some indices, followed by the others.
func moveToFront[T any](list []T, indices []int) (moved []T) {
	for _, i := range indices {
		moved = append(moved, list[i])
	}
	for i, element := range list {
		if !slices.Contains(indices, i) {
			moved = append(moved, element)
		}
	}
	return moved
}

func (r *Reranker) ask(ctx context.Context, prompt string) (answer string, err error) {
	command, err := process.InProject(r.root, r.command.Dir, r.command.Command, r.command.Shell)
	if err != nil {
		return "", fmt.Errorf("the rerank command could not start: %w; install it, or change [anchors] rerank", err)
	}
	command.Stdin = prompt
	command.Timeout = r.command.Timeout
	command.MaxOutput = maxAnswerBytes
	out, err := process.Run(ctx, command)
	switch {
	case errors.Is(err, process.ErrTimeout):
		return "", fmt.Errorf("the rerank command gave no answer within %v; raise [anchors] rerank_timeout to wait longer", r.command.Timeout)
	case err != nil:
		return "", fmt.Errorf("the rerank command failed: %w", err)
	case out.ExitCode != 0:
		said := lastLine(string(out.Stdout) + "\n" + string(out.Stderr))
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("the rerank command exited with status %d: %s", out.ExitCode, said), ": "))
	}
	return string(out.Stdout), nil
}

// lastLine returns the last line of a program's output that has anything on it, fit for a notice.
func lastLine(output string) string {
	const maxBytes = 200
	output = strings.TrimSpace(output)
	return text.OneLine(text.Shorten(output[strings.LastIndexAny(output, "\r\n")+1:], maxBytes))
}
