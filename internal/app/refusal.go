package app

import (
	"errors"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// The codes of errors that arise outside the patch applier. Package patch has the others.
// Like those, they are promised to programs that read our JSON.
const (
	CodeNoFix       patch.Code = "no-fix"       // the finding or pack has no fix to apply
	CodeConflict    patch.Code = "conflict"     // a revert would lose later work
	CodeChanged     patch.Code = "changed"      // a file kept changing while the edit was made
	CodePolicy      patch.Code = "policy"       // the policy cannot be used
	CodeLinter      patch.Code = "linter"       // a linter or formatter did not do its job
	CodeUntrusted   patch.Code = "untrusted"    // the user has not agreed to run the policy's commands
	CodeCheckFailed patch.Code = "check-failed" // a check ran, and did not pass
	CodeNoCheck     patch.Code = "no-check"     // checks were asked for, but there is none, or one cannot run
	CodeBusy        patch.Code = "busy"         // other changes are being checked
	CodeIO          patch.Code = "io"           // anything else
)

// AsRefusal returns any error in the form that the front ends report it, with a code.
func AsRefusal(err error) *patch.Error {
	if refusal, ok := errors.AsType[*patch.Error](err); ok {
		return refusal
	}
	refusal := &patch.Error{Code: codeOf(err), Message: err.Error()}
	if changed, ok := errors.AsType[*state.ChangedError](err); ok {
		refusal.File = changed.Path
	}
	return refusal
}

func codeOf(err error) patch.Code {
	switch {
	case errors.Is(err, ErrUnknownID), errors.Is(err, state.ErrNoRun), errors.Is(err, errNotSkipped):
		return patch.NotFound
	case errors.Is(err, errNoFix), errors.Is(err, errNoPlan), errors.Is(err, fix.ErrNoneEverywhere):
		return CodeNoFix
	case errors.Is(err, analysis.ErrTooManyFindings):
		return patch.TooLarge
	case errors.Is(err, fix.ErrOverlap):
		return patch.Overlap
	case errors.Is(err, fix.ErrBreaksSyntax):
		return patch.BreaksSyntax
	case errors.As(err, new(*state.ConflictError)):
		return CodeConflict
	case errors.As(err, new(*state.ChangedError)):
		return CodeChanged
	case errors.As(err, new(*policy.Error)):
		return CodePolicy
	case errors.As(err, new(*scan.UntrustedError)):
		return CodeUntrusted
	case errors.As(err, new(*linter.Error)):
		return CodeLinter
	case errors.As(err, new(*CheckError)):
		return CodeCheckFailed
	case errors.Is(err, ErrNoChecks), errors.Is(err, errInsideCheck), errors.As(err, new(*check.Error)):
		return CodeNoCheck
	case errors.Is(err, state.ErrBusy):
		return CodeBusy
	}
	return CodeIO
}

// IsRefusal reports whether err says that a request was understood, and turned down with
// nothing changed. The command line exits with 1 for those, and with 2 for other errors.
// An unknown ID counts as bad usage, like a mistyped path, and a file with too many findings as a check that could not run.
func IsRefusal(err error) bool {
	if err == nil || errors.Is(err, ErrUnknownID) || errors.Is(err, analysis.ErrTooManyFindings) {
		return false
	}
	failures := []patch.Code{CodePolicy, CodeLinter, CodeUntrusted, CodeNoCheck, CodeIO}
	return !slices.Contains(failures, AsRefusal(err).Code)
}
