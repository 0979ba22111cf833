package session

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Location says where a document belongs, and so what is done with it.
type Location struct {
	// Root is nil for a document that is left alone altogether.
	Root *Root
	// Path is relative to the root. An untitled buffer has one that no file has.
	Path string
	// Abs is the file with symlinks resolved, or "" if the document is no file.
	Abs string
	// Included is false for a library, and for a file that the command line passes over.
	Included bool
	// Language is nil where no rule is to run: an unknown language, a library, an excluded file.
	Language *syntax.Language
	// MayBeLinted says that it is in no language that fixpack knows, and yet a linter gets it.
	MayBeLinted bool
	// IsPatch says that the whole document is a patch.
	IsPatch bool
	// HoldsPatches says that it may have patches in its code blocks.
	HoldsPatches bool

	// roots are those that it was found among. With others, it must be looked for again.
	roots *Roots
}

// patchEditorIDs gives the extensions of the editors' languages that are patches.
var patchEditorIDs = map[string]string{"v4a": ".v4a", "diff": ".diff"}

// LocationOf returns a document's location. It reads the disk only the first time.
func (snap *Snapshot) LocationOf(doc *Document) *Location {
	location := doc.cache.location.Load()
	if location == nil || location.roots != snap.Roots {
		location = snap.Roots.locate(doc)
		doc.cache.location.Store(location)
	}
	return location
}

// relocate looks for a document's location again, and reports whether its results may have changed.
func (snap *Snapshot) relocate(doc *Document) bool {
	now := snap.Roots.locate(doc)
	old := doc.cache.location.Swap(now)
	if old == nil {
		return false
	}
	// A folder that does not exist gets a new Root at each look, which is no change.
	hasNewRoot := old.Root != now.Root && now.Root != nil && now.Root.Dir() != ""
	return hasNewRoot || old.Language != now.Language || old.Included != now.Included || old.MayBeLinted != now.MayBeLinted
}

func (r *Roots) locate(doc *Document) *Location {
	editorID, _, _ := strings.Cut(doc.languageID, ".") // as in "yaml.ansible"
	usualExtension := cmp.Or(syntax.ExtensionForEditorID(editorID), patchEditorIDs[editorID])
	l := r.locateFile(doc, usualExtension)
	if l.Root == nil {
		return l
	}
	isLibrary := r.isLibrary(l.Abs)
	l.Included = !isLibrary && (l.Abs == "" || !l.Root.Project.Watched().Excludes(l.Path))
	l.IsPatch = syntax.IsPatchExtension(path.Ext(l.Path)) || syntax.IsPatchExtension(usualExtension)
	language := cmp.Or(syntax.Detect(l.Path, doc.Text()), syntax.Detect("file"+usualExtension, ""))
	if l.IsPatch {
		return l
	}
	if language == nil {
		l.MayBeLinted = l.Included && l.Root.Project.Watched().MayLint(l.Path)
		return l
	}
	// A chat's answer is often saved where git does not look, but a library's manual holds no patch for us.
	l.HoldsPatches = language.HoldsPatches && !isLibrary
	if l.Included {
		l.Language = language
	}
	return l
}

// locateFile returns a location with only its root and its paths. Those stay empty for a
// document that is no whole file, such as an old revision or the inside of an archive.
func (r *Roots) locateFile(doc *Document, usualExtension string) *Location {
	l := &Location{roots: r}
	name := doc.Key.Path()
	switch {
	case path.Ext(name) == ".ipynb", doc.Key.Fragment() != "":
		// A notebook's cell is no whole file: other cells may need what it imports.
	case doc.Key.Scheme() == "untitled":
		l.Root = r.First()
		// VS Code can give an untitled buffer the path at which it would be saved.
		if file := doc.Key.FsPath(); filepath.IsAbs(file) {
			if root := r.of(workspace.RealPath(file)); !root.Standalone {
				l.Root = root
			}
		}
		l.Path = strings.TrimSuffix("untitled-"+path.Base(name), usualExtension) + usualExtension
	case name == "/":
		// Neovim calls every unnamed buffer file://, so their changes run together.
	case doc.Key.IsFile():
		l.Abs = workspace.RealPath(doc.Key.FsPath())
		l.Root = r.of(l.Abs)
		l.Path = filepath.Base(l.Abs)
		if rel, inRoot := workspace.Within(l.Root.Dir(), l.Abs); inRoot {
			l.Path = rel
		}
	}
	return l
}

// isLibrary reports whether a file is installed code, unless the user has opened that library as a workspace folder.
func (r *Roots) isLibrary(file string) bool {
	if file == "" || !workspace.IsLibrary(file) {
		return false
	}
	f, inWorkspace := r.folderOf(file)
	return !inWorkspace || !workspace.IsLibrary(filepath.Join(f.real, "file"))
}
