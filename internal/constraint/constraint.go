// Package constraint checks a set of file changes against what a policy forbids.
// It is a function of texts and touches no disk.
package constraint

// The policy keys that a change can break.
const (
	DoNotTouch      = "do_not_touch"
	MaxFilesChanged = "max_files_changed"
	NoNewDeps       = "no_new_deps"
)

// A Violation is one breach of a constraint.
type Violation struct {
	Constraint string   // its key in the policy
	Files      []string // relative to the root
	Message    string
}
