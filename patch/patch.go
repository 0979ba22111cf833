// Package patch reads, places and writes patches, with one promise: an edit lands
// where its author meant it, or nothing changes.
//
// [Apply] finds the patch in a text, which may be a whole chat answer, in any of
// four formats. It places each hunk by its lines and by the scopes that its markers
// name. Where a file's hunks have exactly one placement it returns the new texts;
// otherwise it returns an [Error] that says what would work. [Write] goes the other
// way, from two texts to a patch.
//
// Nothing here touches the disk. The caller reads the files and writes the result.
package patch

import "io/fs"

// MaxSize is the size in bytes of the largest patch that is read.
const MaxSize = 20 << 20

// A Format is a way to write a patch.
type Format string

// The formats.
const (
	V4A           Format = "v4a"
	Compact       Format = "compact"
	SearchReplace Format = "search-replace"
	Unified       Format = "unified"
)

// Options adjust how a patch is applied. The zero value is the safest.
type Options struct {
	// File is the target of hunks that name none.
	File string
	// FirstMatch takes the earliest of several placements instead of refusing.
	FirstMatch bool
	// Overwrite lets a new or moved file replace one that is there.
	Overwrite bool
	// AllowBroken lets a file that parsed stop parsing, and lets one mix two encodings.
	AllowBroken bool
	// Resolve turns a path, as the patch spells it, into the one name by which the
	// file is read and reported. An error refuses the patch as [Outside]. If it is nil,
	// paths are cleaned, and must be relative and stay out of .git and .fixpack.
	Resolve func(path string) (string, error)
	// Symlink returns the name of the link itself if a path, as the patch spells it, ends
	// on a symlink, and otherwise "". Resolve gives the name of its target. An edit goes
	// to the target, but a deletion takes the link. If it is nil, there are no symlinks.
	Symlink func(path string) string
}

// A Result is what a patch does.
type Result struct {
	// Changes has one entry for each file that differs, in the patch's order.
	Changes []Change
	// Warnings tell of what was forgiven, such as a marker that matched nothing.
	Warnings []string
}

// A Change is one file before and after a patch.
type Change struct {
	Path string
	// MovedFrom is the file that held Before, and that is gone afterwards.
	MovedFrom     string
	Before, After string
	// Created says that there was no such file, and Deleted that there is none
	// afterwards. A move sets neither, even if it overwrites a file.
	Created, Deleted bool
	// Mode is the permissions that a git diff asks for, or else 0.
	Mode fs.FileMode
	// Unverified says that a compact block with no hash replaced lines unseen.
	Unverified bool
}
