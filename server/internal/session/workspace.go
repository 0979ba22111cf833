package session

import (
	"path"
	"slices"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/workspace"
)

// ofFolders returns the roots of the workspace's folders, each once.
func (r *Roots) ofFolders() (roots []*Root) {
	for _, f := range r.folders {
		if root := r.ofFolder(f); root.Dir() != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// InWorkspace is like ofFolders, with the repositories inside those folders of which a file has been opened.
func (r *Roots) InWorkspace() []*Root {
	roots := r.ofFolders()
	for _, root := range r.Opened() {
		if _, isInside := r.folderOf(root.Dir()); isInside && root.Dir() != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// FoldersIn returns the absolute paths of the parts of a root that the workspace has. It may be opened at a subfolder.
func (r *Roots) FoldersIn(root *Root) (paths []string) {
	if _, isWhole := r.folderOf(root.Dir()); isWhole {
		return []string{root.Dir()}
	}
	for _, f := range r.folders {
		if r.ofFolder(f) == root {
			paths = append(paths, f.real)
		}
	}
	return paths
}

// PolicyOf returns the policy in force in the part of a root that the workspace has, and its file, which may be nil.
func (r *Roots) PolicyOf(root *Root) (*policy.Policy, *project.PolicyFile) {
	folder := "."
	if folders := r.FoldersIn(root); len(folders) > 0 {
		folder, _ = workspace.Within(root.Dir(), folders[0])
	}
	settings := root.Project.Watched()
	anyFile := path.Join(folder, "file")
	pol, err := settings.Policy(anyFile)
	if err != nil {
		pol = project.DefaultPolicy()
	}
	return pol, settings.PolicyFileOf(anyFile)
}

// WorkspaceRootFor is like [Snapshot.RootFor] for a command that is about a project, and gets the URI of whatever
// tab is active. A file outside the workspace, such as a library or a preview, then stands for the first folder.
func (snap *Snapshot) WorkspaceRootFor(key uri.URI) *Root {
	root := snap.RootFor(key)
	if !key.IsFile() || !snap.Roots.HasFolders() || slices.Contains(snap.Roots.ofFolders(), root) {
		return root
	}
	path := workspace.RealPath(key.FsPath())
	if _, isInWorkspace := snap.Roots.folderOf(path); isInWorkspace || isFolder(path) {
		return root
	}
	return snap.Roots.First()
}
