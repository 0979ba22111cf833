package session

import (
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// An Overlay is a root as the user sees it in one snapshot: the disk, with the open
// documents on top. It serves one request.
type Overlay struct {
	// Root is the project.
	Root *Root

	snapshot  *Snapshot
	documents map[string]*Document // by path from the root
	// leftovers are the documents of files that an edit has removed. VS Code keeps those open for minutes.
	leftovers map[string]*Document
	app       *app.App // made when first needed
}

// Overlay returns a root with the snapshot's documents on top.
func (snap *Snapshot) Overlay(root *Root) *Overlay {
	o := &Overlay{Root: root, snapshot: snap, documents: map[string]*Document{}, leftovers: map[string]*Document{}}
	for _, doc := range snap.Documents {
		path, belongs := pathIn(root, snap.LocationOf(doc))
		if belongs && root.hasRemoved(path, doc) {
			o.leftovers[path] = doc
			continue
		}
		// One file may be open under two URIs. Any choice will do that is the same each time.
		if other := o.documents[path]; belongs && (other == nil || doc.Key < other.Key) {
			o.documents[path] = doc
		}
	}
	return o
}

// hasRemoved reports whether an edit has removed the file of a document, and nobody has typed in it since.
func (r *Root) hasRemoved(path string, doc *Document) bool {
	removal, ok := r.removed.Load(path)
	if !ok || workspace.StampOf(r.Abs(path)).Exists() {
		return false
	}
	change := removal.(patch.Change)
	return sameLines(doc.Text(), change.Before) || sameLines(doc.Text(), change.After)
}

// pathIn returns a document's path from root, and reports whether root holds it.
// A file in a nested repository has a root of its own, but lies in the outer one too.
func pathIn(root *Root, l *Location) (path string, belongs bool) {
	if l.Abs == "" || root.Dir() == "" {
		return l.Path, l.Root == root
	}
	return workspace.Within(root.Dir(), l.Abs)
}

// Overlay returns the overlay of the document's root.
func (v *View) Overlay() *Overlay {
	o := v.Snapshot.Overlay(v.Location.Root)
	o.documents[v.Location.Path] = v.Document
	return o
}

// Document returns the open document at a path from the root, or nil.
func (o *Overlay) Document(path string) *Document { return o.documents[path] }

// Leftover returns the document that the editor still keeps of a file that an edit has removed, or nil.
func (o *Overlay) Leftover(path string) *Document { return o.leftovers[path] }

// App returns the use cases, working on these files.
func (o *Overlay) App() *app.App {
	if o.app == nil {
		o.app = app.New(o.Root.Project, o.buffers())
	}
	return o.app
}

// URIOf returns the URI by which the client knows, or will know, the file at path.
func (o *Overlay) URIOf(path string) uri.URI {
	if doc := o.documents[path]; doc != nil {
		return doc.URI
	}
	return o.snapshot.Roots.URIOf(o.Root.Abs(path))
}

// Source returns the root's files as the user sees them.
func (o *Overlay) Source() workspace.Source {
	return workspace.NewSource(o.Root.Project.Root(), o.buffers())
}

// RootURI returns the URI of the root's folder, by which a command picks this very root.
func (o *Overlay) RootURI() uri.URI { return o.snapshot.Roots.URIOf(o.Root.Dir()) }

func (o *Overlay) isEmptyOnDisk(path string) bool {
	stamp := workspace.StampOf(o.Root.Abs(path))
	return stamp.Exists() && stamp.Size() == 0
}

func (o *Overlay) buffers() map[string]string {
	buffers := make(map[string]string, len(o.documents))
	for path, doc := range o.documents {
		buffers[path] = doc.Text()
		// Neovim reports an empty file as one empty line.
		if doc.Text() == "\n" && o.isEmptyOnDisk(path) {
			buffers[path] = ""
		}
	}
	return buffers
}
