// Package importorder works out how a Python file's imports should be sorted,
// from the project's layout and its Ruff and isort settings, so that fixpack never
// undoes the work of those tools. Where it cannot be sure of their order, it sets
// the order's Off field, and the file's imports are left alone.
//
// It also gives Ruff's choice of files and rules, which is in the same settings files.
package importorder

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Reader finds the import order of the files under one root, and caches what
// it reads. It is safe for concurrent use.
type Reader struct {
	root string

	mu          sync.Mutex
	listings    map[string][]os.DirEntry // by folder
	ruff, isort tool
	stamps      map[string]workspace.Stamp // of each file and folder when it was read
	borrowed    map[string][]os.DirEntry   // see Borrow
	digests     map[string]string          // by folder, of the order of its files
}

// NewReader returns a reader for the folder root. If root is "", every file gets the default order.
func NewReader(root string) *Reader {
	return &Reader{
		root:     root,
		listings: map[string][]os.DirEntry{},
		ruff:     tool{read: (*Reader).readRuff, projects: map[string]*project{}},
		isort:    tool{read: (*Reader).readIsort, projects: map[string]*project{}},
		stamps:   map[string]workspace.Stamp{},
		digests:  map[string]string{},
	}
}

// For returns the order for a file, given by its path from the root with forward slashes.
func (r *Reader) For(file string) analysis.ImportOrder {
	if r.root == "" || !filepath.IsLocal(file) {
		return analysis.ImportOrder{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.orderFor(file)
}

// Key returns a short text that differs whenever the result of [Reader.For] does. It
// is for a cache, which would take too long to compare all of a project's modules for each file.
func (r *Reader) Key(file string) string {
	if r.root == "" || !filepath.IsLocal(file) {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	order := r.orderFor(file)
	// The files of one folder differ only in whether they are sorted.
	dir := path.Dir(file)
	if r.digests[dir] == "" {
		r.digests[dir] = digestOf(order)
	}
	if order.Off {
		return "off " + r.digests[dir]
	}
	return r.digests[dir]
}

// digestOf must take in every field of order but Off, or a cache would miss a change.
func digestOf(order analysis.ImportOrder) string {
	digest := xxhash.New()
	for _, list := range [][]string{{order.Package}, order.StandardLibrary, order.ThirdParty, order.FirstParty, order.LocalFolder, order.Sources} {
		_, _ = digest.WriteString(strings.Join(list, "\x00")) // it cannot fail
		_, _ = digest.WriteString("\x00\x00")
	}
	return string(digest.Sum(nil))
}

// Borrow gives the reader the sorted entries of folders that have just been listed, so
// that it need not list them again. They take the place of any that it was given before.
func (r *Reader) Borrow(listings map[string][]os.DirEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.borrowed = listings
}

// Stale reports whether a settings file or folder that the reader has cached has
// changed on disk. If so, the caller should make a new reader.
func (r *Reader) Stale() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, before := range r.stamps {
		now := r.stamp(name)
		if now == before && (before.Exists() || len(r.listings[name]) == 0) {
			continue
		}
		old, isFolder := r.listings[name]
		if !isFolder {
			return true
		}
		// A folder's time also changes when an editor saves a file in it, so compare the names that it holds.
		entries, _ := os.ReadDir(r.abs(name))
		if !slices.Equal(relevantNames(old), relevantNames(entries)) {
			return true
		}
		r.stamps[name] = now
	}
	return false
}

// relevantNames returns the names in a folder that can affect an order: modules and settings files.
func relevantNames(entries []os.DirEntry) []string {
	var names []string
	for _, entry := range entries {
		if moduleName(entry) != "" || slices.Contains(ruffFiles, entry.Name()) || slices.Contains(isortFiles, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (r *Reader) abs(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r *Reader) stamp(name string) workspace.Stamp { return workspace.StampOf(r.abs(name)) }

// listDir returns the entries of dir, sorted by name.
func (r *Reader) listDir(dir string) []os.DirEntry {
	entries, known := r.listings[dir]
	if known {
		return entries
	}
	if entries, known = r.borrowed[dir]; known {
		r.stamps[dir] = workspace.Stamp{} // it is too late to take one, so Stale will compare the names
	} else {
		r.stamps[dir] = r.stamp(dir)
		entries, _ = os.ReadDir(r.abs(dir)) // a folder that cannot be read holds no modules
	}
	r.listings[dir] = entries
	return entries
}

func (r *Reader) has(dir, name string) bool {
	_, found := slices.BinarySearchFunc(r.listDir(dir), name, func(e os.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// readFile returns a settings file's text, or "" for anything but a regular file of at most 1 MB.
func (r *Reader) readFile(name string) string {
	const maxSize = 1 << 20
	r.stamps[name] = r.stamp(name)
	if info, err := os.Stat(r.abs(name)); err != nil || !system.IsRegular(info.Mode()) || info.Size() > maxSize {
		return ""
	}
	data, _ := os.ReadFile(r.abs(name))
	return strings.TrimPrefix(string(data), "\uFEFF")
}
