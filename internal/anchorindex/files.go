package anchorindex

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/fixpack/fixpack/internal/cores"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// maxPlainSize bounds the search for anchors in files with no grammar, most of which are data or images.
const maxPlainSize = 1 << 20

// A FileSet is the files on disk that may hold anchors. With markers, a file in any language can.
type FileSet struct {
	// Files are sorted by path.
	Files []File

	disk    workspace.Source
	notices []string
	workers int
}

// A File is one member of a [FileSet].
type File struct {
	// Path is relative to the root.
	Path string
	// Policy is the one that governs the file.
	Policy *policy.Policy
	// Named says that the user gave this very path, and not just a folder above it.
	Named bool

	stamp workspace.Stamp
}

// FindFiles returns the files under paths (by default, the root) that may hold anchors.
func FindFiles(settings *project.Settings, paths []string) (*FileSet, error) {
	listing, err := settings.Walk(paths, nil)
	if err != nil {
		return nil, err
	}
	set := &FileSet{disk: workspace.NewSource(settings.Project().Root(), nil), workers: cores.Count()}
	for _, err := range listing.Unreadable {
		set.notices = append(set.notices, err.Error())
	}
	named := settings.Project().Named(paths)
	for _, rel := range listing.Files {
		pol, err := settings.Policy(rel)
		if err != nil {
			return nil, err
		}
		file := File{Path: rel, Policy: pol, Named: named[rel], stamp: set.disk.Stamp(rel)}
		if file.mayHoldAnchors() {
			set.Files = append(set.Files, file)
		}
	}
	return set, nil
}

func (f File) mayHoldAnchors() bool {
	switch {
	case !f.stamp.Exists(): // deleted since the walk
		return false
	case f.Named:
		return true
	case f.Policy.Suppresses(f.Path):
		return false
	}
	return !IsTooLarge(f.Path, f.stamp.Size())
}

// IsTooLarge reports whether a file of that many bytes is left out, unless the user names it.
func IsTooLarge(rel string, size int64) bool { return size > maxPlainSize && !hasGrammar(rel) }

func hasGrammar(rel string) bool { return syntax.Detect(rel, "").HasScopes() }

// Read calls use, in parallel, with the index in Files and the text of each file. The text is
// empty for a binary file. For a file or folder that cannot be read, Read returns a notice
// instead. progress may be nil.
func (s *FileSet) Read(ctx context.Context, progress parallel.Progress, use func(i int, src string)) (notices []string, err error) {
	failures := make([]error, len(s.Files))
	err = parallel.ForEachOn(ctx, s.workers, len(s.Files), progress, func(i int) error {
		src, err := s.disk.Read(s.Files[i].Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures[i] = err
			return nil
		}
		if text.IsBinary(src) {
			src = ""
		}
		use(i, src)
		return nil
	})
	notices = slices.Clone(s.notices)
	for _, failure := range failures {
		if failure != nil {
			notices = append(notices, fmt.Sprintf("skipped %v", failure))
		}
	}
	return notices, err
}
