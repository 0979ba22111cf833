package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// An Outcome is the result of a patch, a plan or a revert, as the front ends give it in JSON.
type Outcome struct {
	// Success is false if the request was refused or failed. Nothing was written then.
	Success bool `json:"success"`
	// Message says what happened, in one line.
	Message string `json:"message"`
	// Files are the paths of Changes.
	Files []string `json:"files"`
	// Changes say what happens to each file.
	Changes []FileChange `json:"changes"`
	// Warnings tell of what was doubtful or left out, but did not stop the edit.
	Warnings []string `json:"warnings"`
	// DryRun says that the request was only checked.
	DryRun bool `json:"dry_run,omitempty"`
	// Diff is a unified diff, given for a dry run.
	Diff string `json:"diff,omitempty"`
	// Journal is the run's ID, if it was written to disk.
	Journal string `json:"journal,omitempty"`
	// Checks has the result of each check that ran, if any was asked for. They stop at the first that fails.
	Checks []check.Result `json:"checks,omitempty"`
	// NewFindings are those that a write has introduced. The editors leave the field out, and so does a dry run.
	NewFindings []NewFinding `json:"new_findings,omitzero"`
	// Error is the first refusal. Its message also lists the next few refusals.
	Error *patch.Error `json:"error,omitempty"`
	// Errors has each refusal by itself.
	Errors []*patch.Error `json:"errors,omitempty"`
}

// A FileChange says what happens to one file.
type FileChange struct {
	// Path is where the file is afterwards or, if it is deleted, where it was.
	Path string `json:"path"`
	// Action is "update", "add", "delete" or "move".
	Action string `json:"action"`
	// MovedFrom is the old path of a file that is moved.
	MovedFrom string `json:"moved_from,omitempty"`
}

func (c FileChange) String() string {
	if c.MovedFrom != "" {
		return fmt.Sprintf("move %s to %s", text.ShowPath(c.MovedFrom), text.ShowPath(c.Path))
	}
	return c.Action + " " + text.ShowPath(c.Path)
}

// NewOutcome describes an edit that was made or, in a dry run, only prepared.
// If err is not nil it describes that instead, and edit may be nil.
func NewOutcome(edit *Edit, err error, dryRun bool) Outcome {
	// Empty lists are [] in JSON, never null.
	o := Outcome{Files: []string{}, Changes: []FileChange{}, Warnings: []string{}, DryRun: dryRun}
	if err == nil && dryRun {
		o.Diff, err = edit.Diff()
	}
	if err != nil {
		o.setError(err)
		return o
	}
	o.Success = true
	o.Journal = edit.Journal
	o.Checks = edit.Checks
	o.NewFindings = edit.NewFindings
	o.Warnings = append(o.Warnings, edit.Warnings...)
	for _, c := range edit.Changes {
		o.Files = append(o.Files, c.Path)
		o.Changes = append(o.Changes, DescribeChange(c))
	}
	switch {
	case edit.undo != nil:
		o.Message = edit.revertMessage()
	case len(o.Files) == 0:
		o.Message = "The patch changes nothing."
	case dryRun:
		o.Message = fmt.Sprintf("The patch would change %s; nothing was written.", edit.Where())
	default:
		o.Message = fmt.Sprintf("Patched %s.", edit.Where())
	}
	if len(o.Checks) > 0 {
		o.Message += " " + describePassed(o.Checks)
	}
	return o
}

func (o *Outcome) setError(err error) {
	o.Error = AsRefusal(err)
	if failed, ok := errors.AsType[*CheckError](err); ok {
		// The output is long, so it is given only once.
		o.Checks = failed.Results
		o.Error.Message = failed.Summary()
	}
	o.Errors = o.Error.All
	if o.Errors == nil {
		o.Errors = []*patch.Error{o.Error}
	}
	o.Message, _, _ = strings.Cut(o.Error.Message, "\n")
}

// DescribeChange says what a change does to its file.
func DescribeChange(c patch.Change) FileChange {
	action := "update"
	switch {
	case c.MovedFrom != "":
		action = "move"
	case c.Created:
		action = "add"
	case c.Deleted:
		action = "delete"
	}
	return FileChange{Path: c.Path, Action: action, MovedFrom: c.MovedFrom}
}

// Where names the edit's file or, if it has several, counts them.
func (e *Edit) Where() string {
	if len(e.Changes) == 1 {
		return text.ShowPath(e.Changes[0].Path)
	}
	return text.Count(len(e.Changes), "file")
}
