package session

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Folder is one of the workspace's folders.
type Folder struct {
	spelled string // as the client has it
	real    string // with symlinks resolved
}

// NewFolder returns the folder at a file URI.
func NewFolder(folder uri.URI) Folder {
	path := filepath.Clean(folder.FsPath())
	return Folder{spelled: path, real: workspace.RealPath(path)}
}

// A Root is a project, as the command line would find it.
type Root struct {
	// Project has the root's files and policies.
	Project *project.Project
	// Standalone says that it is only the folder of a stray file, in no repository and not in the
	// workspace. That may be the home folder, so it is not indexed and gets no journal.
	Standalone bool

	recovered sync.Once
	anchors   *anchorIndex
	// removed holds, by path, the last [patch.Change] by which an edit has deleted a file or moved it away.
	removed sync.Map
}

func newRoot(p *project.Project, standalone bool) *Root {
	return &Root{Project: p, Standalone: standalone, anchors: newAnchorIndex()}
}

// Dir returns the root's folder, or "" if it has none.
func (r *Root) Dir() string {
	if r.Project.Root() == nil {
		return ""
	}
	return r.Project.Root().Dir()
}

// Abs returns the absolute path of a file that is named from the root, or absolutely.
func (r *Root) Abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir(), filepath.FromSlash(name))
}

// Recover finishes or undoes a write to the root that was killed half way, and tells the user.
// Only the first call for a root does anything.
func (s *Session) Recover(r *Root) {
	r.recovered.Do(func() {
		if warning := app.Recover(r.Project); warning != "" {
			s.opts.Client.Warn("%s", warning)
		}
	})
}

// Roots are the projects of a workspace, each opened when it is first needed. When the
// folders or the policy setting change, the session makes new Roots.
type Roots struct {
	folders []Folder
	config  project.Config

	mu   sync.Mutex
	open map[string]*Root // by folder; "" is the project of texts that have none
}

func newRoots(folders []Folder, settings Settings) *Roots {
	config := project.Config{Policy: settings.Policy, Format: settings.PatchFormat, Lenient: true, Restricted: settings.Restricted}
	for _, f := range folders {
		config.Folders = append(config.Folders, f.real)
	}
	return &Roots{folders: folders, config: config, open: map[string]*Root{}}
}

// of returns the root of a file: its git repository, or else the workspace
// folder that holds it, or else its own folder.
func (r *Roots) of(file string) *Root {
	dir := filepath.Dir(file)
	repository := workspace.FindRoot(dir)
	if _, err := os.Lstat(filepath.Join(repository, ".git")); err == nil {
		return r.at(repository, false)
	}
	if f, ok := r.folderOf(file); ok {
		return r.at(f.real, false)
	}
	return r.at(dir, true)
}

// First returns the root for a request that names none: that of the first folder, or a project with no root.
func (r *Roots) First() *Root {
	if len(r.folders) == 0 {
		return r.at("", true)
	}
	return r.ofFolder(r.folders[0])
}

func (r *Roots) ofFolder(f Folder) *Root { return r.at(workspace.FindRoot(f.real), false) }

func (r *Roots) at(dir string, standalone bool) *Root {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[dir] == nil {
		p, err := project.Open(dir, r.config)
		if err != nil {
			// The folder is not there yet, or not any more. Opening a project with no root cannot fail.
			p, _ = project.Open("", r.config)
			return newRoot(p, true)
		}
		r.open[dir] = newRoot(p, standalone)
	}
	return r.open[dir]
}

// Opened returns the roots that have been needed so far, sorted by folder.
func (r *Roots) Opened() []*Root {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.open), func(a, b *Root) int { return cmp.Compare(a.Dir(), b.Dir()) })
}

// HasFolders reports whether the editor has any folder open.
func (r *Roots) HasFolders() bool { return len(r.folders) > 0 }

// folderOf returns the innermost workspace folder that holds a file.
func (r *Roots) folderOf(file string) (innermost Folder, ok bool) {
	for _, f := range r.folders {
		if _, holds := workspace.Within(f.real, file); holds && len(f.real) > len(innermost.real) {
			innermost = f
		}
	}
	return innermost, innermost.real != ""
}

// URIOf returns the URI of a file, given by its absolute path. It keeps the client's spelling
// of the folder. Behind a symlink, the editor would otherwise open the file a second time.
func (r *Roots) URIOf(file string) uri.URI {
	if f, ok := r.folderOf(file); ok {
		rel, _ := workspace.Within(f.real, file)
		file = filepath.Join(f.spelled, rel)
	}
	return uri.File(file)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// RootFor returns the root that a command's URI picks: that of a document, a file or a folder.
func (snap *Snapshot) RootFor(key uri.URI) *Root {
	if doc := snap.Documents[key]; doc != nil {
		if root := snap.LocationOf(doc).Root; root != nil {
			return root
		}
		return snap.Roots.First()
	}
	if !key.IsFile() || key.Path() == "/" {
		return snap.Roots.First()
	}
	path := workspace.RealPath(key.FsPath())
	if isFolder(path) {
		path = filepath.Join(path, "file") // a folder's root is that of the files in it
	}
	return snap.Roots.of(path)
}
