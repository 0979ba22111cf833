package server

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A place is where a document belongs, and so what is done with it.
type place struct {
	roots *roots // that it was found among
	// root is nil for a document that is left alone altogether.
	root *root
	// path is from the root. An untitled buffer has one that no file has.
	path string
	// abs is the file with symlinks resolved, or "" if the document is no file.
	abs string
	// included is false for a library, and for a file that the command line passes over.
	included bool
	// language is "" where no rule is to run: an unknown language, a library, an excluded file.
	language string
	// patchFile says that the whole document is a patch, and markdown that it may hold some.
	patchFile, markdown bool
}

// extensions tells what a file would be called that has one of the clients' language IDs.
var extensions = map[string]string{
	"python": ".py", "go": ".go", "java": ".java", "rust": ".rs", "c": ".c", "cpp": ".cpp",
	"javascript": ".js", "javascriptreact": ".jsx", "typescript": ".ts", "typescriptreact": ".tsx",
	"shellscript": ".sh", "sh": ".sh", "bash": ".sh", "markdown": ".md",
	"yaml": ".yaml", "dockercompose": ".yaml", "github-actions-workflow": ".yaml",
	"v4a": ".v4a", "diff": ".diff",
}

// locate finds a document's place. It reads the disk, so [snapshot.placeOf] keeps the answer.
func (r *roots) locate(doc *document) *place {
	family, _, _ := strings.Cut(doc.languageID, ".") // as in "yaml.ansible"
	usual := extensions[family]
	p := &place{roots: r}
	switch name := doc.key.Path(); {
	case path.Ext(name) == ".ipynb", doc.key.Fragment() != "":
		// A notebook's cell is no whole file: other cells may need what it imports.
		return p
	case doc.key.Scheme() == "untitled":
		p.root, p.path = r.first(), strings.TrimSuffix("untitled-"+path.Base(name), usual)+usual
	case doc.key.IsFile() && name != "/":
		// Neovim calls every unnamed buffer file://, so their changes run together.
		p.abs = realPath(filepath.Clean(doc.key.FsPath()))
		p.root = r.of(p.abs)
		var inRoot bool
		if p.path, inRoot = workspace.Within(p.root.dir(), p.abs); !inRoot {
			p.path = filepath.Base(p.abs)
		}
	default:
		return p // such as an old revision, or the inside of an archive
	}

	p.patchFile = isPatchExtension(path.Ext(p.path)) || isPatchExtension(usual)
	language := syntax.Detect(p.path, doc.Text())
	if language == nil {
		language = syntax.Detect("file"+usual, "")
	}
	library := r.isLibrary(p.abs)
	p.included = !library && (p.abs == "" || !p.root.Excluded(p.path))
	if language == nil || p.patchFile {
		return p
	}
	// A chat's answer is often saved where git does not look, but a library's manual holds no patch for us.
	p.markdown = language.Name == "markdown" && !library
	if p.included {
		p.language = language.Name
	}
	return p
}

func isPatchExtension(extension string) bool {
	return slices.Contains([]string{".v4a", ".patch", ".diff"}, strings.ToLower(extension))
}

// isLibrary makes an exception for someone who has opened a library as the workspace.
func (r *roots) isLibrary(file string) bool {
	if file == "" || !workspace.IsLibrary(file) {
		return false
	}
	f, inWorkspace := r.folderOf(file)
	return !inWorkspace || !workspace.IsLibrary(filepath.Join(f.real, "file"))
}

// placeOf returns a document's place, which it looks for only once.
func (snap *snapshot) placeOf(doc *document) *place {
	p := doc.memo.place.Load()
	if p == nil || p.roots != snap.roots {
		p = snap.roots.locate(doc)
		doc.memo.place.Store(p)
	}
	return p
}

// relocate looks for a document's place again, and reports whether it has changed.
func (snap *snapshot) relocate(doc *document) bool {
	p := snap.roots.locate(doc)
	old := doc.memo.place.Swap(p)
	return old != nil && (old.language != p.language || old.included != p.included || old.root != p.root && p.root != nil && p.root.dir() != "")
}
