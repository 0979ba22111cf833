package git

import (
	"os"
	"strings"
)

// committingVariable is the environment variable by which [Repository.Commit]
// tells the hooks that it runs which repository it is committing in.
const committingVariable = "FIXPACK_COMMITTING"

// InHookOfCommit reports whether this process was started by a hook of a
// [Repository.Commit] in the repository whose top folder is dir.
func InHookOfCommit(dir string) bool { return os.Getenv(committingVariable) == dir }

// hookEnv returns the environment variables that keep fixpack's own hooks from
// running on its commits. pre-commit shows a hook the files as the commit has
// them, so the hook would fail on findings that the next commit fixes.
func (r *Repository) hookEnv() []string {
	skip := strings.TrimPrefix(os.Getenv("SKIP")+",fixpack,fixpack-apply,fixpack-new,fixpack-apply-new", ",")
	return []string{"SKIP=" + skip, committingVariable + "=" + r.dir}
}
