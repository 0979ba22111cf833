package server

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A folder is one of the workspace's: as the client spells it, and with symlinks resolved.
type folder struct{ spelled, real string }

// A root is a project, as the command line would find it.
type root struct {
	*pipeline.Project
	// loose says that it is only the folder of a stray file: no repository, and not in the workspace.
	loose     bool
	recovered sync.Once
	anchors   *anchorIndex
}

func newRoot(project *pipeline.Project, loose bool) *root {
	index := &anchorIndex{AnchorIndex: project.NewAnchorIndex(nil), built: make(chan struct{})}
	return &root{Project: project, loose: loose, anchors: index}
}

// roots are the projects of a workspace, each opened when first needed. New
// folders or settings make new roots.
type roots struct {
	folders []folder
	config  pipeline.Config

	mu   sync.Mutex
	open map[string]*root // by folder; "" is the project of texts that have none
}

func newRoots(folders []folder, chosen settings) *roots {
	config := pipeline.Config{Policy: chosen.Policy, Format: chosen.PatchFormat, Lenient: true}
	for _, f := range folders {
		config.Folders = append(config.Folders, f.real)
	}
	return &roots{folders: folders, config: config, open: map[string]*root{}}
}

// of returns the root of a file: its git repository, or else the workspace
// folder that holds it, or else its own folder.
func (r *roots) of(file string) *root {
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

// first returns the root for what names none: that of the first folder, or a project with no root.
func (r *roots) first() *root {
	if len(r.folders) == 0 {
		return r.at("", true)
	}
	return r.ofFolder(r.folders[0])
}

func (r *roots) ofFolder(f folder) *root { return r.at(workspace.FindRoot(f.real), false) }

func (r *roots) at(dir string, loose bool) *root {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[dir] == nil {
		project, err := pipeline.Open(dir, r.config)
		if err != nil {
			// The folder is not there yet, or not any more; a project with no root cannot fail.
			project, _ = pipeline.Open("", r.config)
			return newRoot(project, true)
		}
		r.open[dir] = newRoot(project, loose)
	}
	return r.open[dir]
}

// opened returns the roots that have been needed so far, in order.
func (r *roots) opened() []*root {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.open), func(a, b *root) int { return cmp.Compare(a.dir(), b.dir()) })
}

// folderOf returns the innermost workspace folder that holds a file.
func (r *roots) folderOf(file string) (innermost folder, ok bool) {
	for _, f := range r.folders {
		if _, holds := workspace.Within(f.real, file); holds && len(f.real) > len(innermost.real) {
			innermost, ok = f, true
		}
	}
	return innermost, ok
}

// uriOf returns a file's URI by way of the client's spelling of its folder, or
// the editor would open the file a second time under its other name.
func (r *roots) uriOf(file string) uri.URI {
	if f, ok := r.folderOf(file); ok {
		rel, _ := workspace.Within(f.real, file)
		file = filepath.Join(f.spelled, rel)
	}
	return uri.File(file)
}

// welcome finishes or undoes, once, a write to the root that was killed half way.
func (s *server) welcome(r *root) {
	r.recovered.Do(func() {
		if notice, err := r.Recover(); err != nil {
			s.warn("%v", err)
		} else if notice != "" {
			s.warn("%s", notice)
		}
	})
}

// dir returns the root's folder, or "" if it has none.
func (r *root) dir() string {
	if r.Root() == nil {
		return ""
	}
	return r.Root().Dir()
}

// abs returns the absolute path of a file that is named from the root, or absolutely.
func (r *root) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir(), filepath.FromSlash(name))
}

// realPath resolves the symlinks in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

func initialFolders(params *protocol.InitializeParams) []folder {
	listed, _ := params.WorkspaceFolders.Get()
	rootURI := params.RootURI            //nolint:staticcheck // all that older clients send
	rootPath, _ := params.RootPath.Get() //nolint:staticcheck // likewise
	switch {
	case len(listed) > 0:
	case rootURI != nil:
		listed = []protocol.WorkspaceFolder{{URI: *rootURI}}
	case rootPath != "":
		listed = []protocol.WorkspaceFolder{{URI: uri.File(rootPath)}}
	}
	return foldersOf(listed)
}

func foldersOf(listed []protocol.WorkspaceFolder) (folders []folder) {
	for _, f := range listed {
		if f.URI.IsFile() {
			path := filepath.Clean(f.URI.FsPath())
			folders = append(folders, folder{spelled: path, real: realPath(path)})
		}
	}
	return folders
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	added, removed := foldersOf(params.Event.Added), foldersOf(params.Event.Removed)
	s.update(func(snap *snapshot) {
		kept := slices.DeleteFunc(slices.Clone(snap.roots.folders), func(f folder) bool { return slices.Contains(removed, f) })
		snap.roots = newRoots(append(kept, added...), snap.settings)
	})
	s.refreshClient()
	return nil
}
