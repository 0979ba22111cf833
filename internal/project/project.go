// Package project knows what governs each file under a root: its policy, its import
// settings, the skiplist and the constraints, and whether it is checked at all.
//
// A [Project] lives as long as its front end. [Settings] are one reading of its
// configuration files. Paths are relative to the root, with slashes, unless a comment
// says otherwise.
package project

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// ErrNoRoot is the error of anything that needs the disk, in a project that has no root.
var ErrNoRoot = errors.New("this needs a project folder; open one, or save the file first")

// Config is what a front end chooses. The zero value suits the command line.
type Config struct {
	// Policy names the one policy for every file: absolute, or relative to the root.
	// If it is empty, each file has the nearest policy above it.
	Policy string
	// Lenient is for an editor, which must go on while a policy is half typed. The last
	// good policy stays in force. With none, or with a damaged skiplist, nothing is AUTO.
	Lenient bool
	// Format is the one in which fixes are handed to the patch applier. The default is V4A.
	Format patch.Format
	// PreferPacks, if set, overrides the policy's prefer_packs.
	PreferPacks *bool
	// Folders are an editor's workspace folders, absolute. Like the folder that is given
	// to [Open], each is checked even if it lies in test data.
	Folders []string
	// ForceExclude is for paths that a program lists, as pre-commit does. Each is then
	// passed over if a scan of the whole project would pass over it.
	ForceExclude bool
	// Linters names linters that are to run besides those that the policy switches on.
	Linters []string
	// Trust lets the policy's commands run, whether or not the user has recorded trust in them.
	Trust bool
	// Restricted lets none of them run, whatever is recorded. It is for an editor that does not trust the folder.
	Restricted bool
	// Drafts holds, by path, the texts of policies that count as if they were on disk.
	Drafts map[string]string
}

// A Project is the files under one root, and their policies. It is safe for concurrent use.
type Project struct {
	root   *workspace.Root // nil with no root, like store
	store  *state.Store
	config Config
	// folders holds those in which the user is working.
	folders map[string]bool
	// workDir is the folder that was given to Open. The linters of Config.Linters run there, as they would if the user typed them.
	workDir string

	watched atomic.Pointer[Settings]

	mu sync.Mutex
	// parsed holds the latest version of each policy file, so that it is parsed only
	// once, and so that it can stay in force while a later version is broken.
	parsed map[string]*PolicyFile
}

// Open returns the project of the repository that encloses dir, or else of dir itself.
// With "" it returns one with no root, for texts that are not on disk.
func Open(dir string, config Config) (*Project, error) {
	config.Format = cmp.Or(config.Format, patch.V4A)
	p := &Project{config: config, workDir: ".", parsed: map[string]*PolicyFile{}}
	if dir != "" {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		root, err := workspace.Open(workspace.FindRoot(abs))
		if err != nil {
			return nil, err
		}
		p.root = root
		p.store = state.Open(root)
		if rel, err := root.Resolve(abs); err == nil {
			p.workDir = rel
		}
		p.folders = p.resolveAll(append([]string{abs}, config.Folders...))
	}
	p.watched.Store(p.ReadSettings())
	return p, nil
}

// Root returns the project's root, or nil if it has none.
func (p *Project) Root() *workspace.Root { return p.root }

// WorkDir returns the folder that the project was opened in, from the root.
func (p *Project) WorkDir() string { return p.workDir }

// Store returns the project's .fixpack folder, or nil if it has no root.
func (p *Project) Store() *state.Store { return p.store }

// Config returns what the project was opened with.
func (p *Project) Config() Config { return p.config }

// Repository returns the git repository at the root.
func (p *Project) Repository(ctx context.Context) (*git.Repository, error) {
	if p.root == nil {
		return nil, ErrNoRoot
	}
	return git.Open(ctx, p.root.Dir())
}

// Watched returns the settings that an editor analyses its open documents with.
// They stay the same until [Project.Refresh] finds a change.
func (p *Project) Watched() *Settings { return p.watched.Load() }

// Refresh reports whether a policy, the skiplist, the import settings, the trusted commands or a merge base have changed on
// disk, and if so replaces the watched settings. It needs no file watcher: it reads
// again the few small files that those settings have read.
func (p *Project) Refresh() bool {
	old := p.watched.Load()
	if !old.changedOnDisk() {
		return false
	}
	p.watched.CompareAndSwap(old, p.ReadSettings())
	return true
}

func (p *Project) resolve(name string) (string, error) {
	if p.root == nil {
		return "", ErrNoRoot
	}
	return p.root.Resolve(name)
}

// resolveAll returns the set of those paths that lie in the root, spelled from it.
func (p *Project) resolveAll(paths []string) map[string]bool {
	resolved := map[string]bool{}
	for _, name := range paths {
		if rel, err := p.root.Resolve(name); err == nil {
			resolved[rel] = true
		}
	}
	return resolved
}
