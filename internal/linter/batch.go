package linter

import (
	"github.com/fixpack/fixpack/internal/system"
)

// maxArgumentBytes returns how long the paths in one command may be, in all. It leaves room for the other
// arguments and the environment. The limits are 8,191 for a .cmd file on Windows, and 1 MB on macOS.
func maxArgumentBytes() int {
	if system.IsWindows {
		return 6000
	}
	return 256 << 10
}

// batches splits arguments into as few lists as fit on a command line each.
func batches(arguments []string) [][]string {
	const overhead = 9 // the system also counts a pointer to each argument, and its final NUL
	var lists [][]string
	room := 0
	for _, argument := range arguments {
		size := len(argument) + overhead
		if size > room {
			lists = append(lists, nil)
			room = maxArgumentBytes()
		}
		last := len(lists) - 1
		lists[last] = append(lists[last], argument)
		room -= size
	}
	return lists
}

// arguments returns the documents' paths from the folder in which the linter runs.
func (j *job) arguments(documents []*document) []string {
	paths := make([]string, len(documents))
	for i, doc := range documents {
		paths[i] = j.argument(doc)
	}
	return paths
}

// savedAndUnsaved returns the job's documents that are on disk, and those that are not.
func (j *job) savedAndUnsaved() (saved, unsaved []*document) {
	for _, doc := range j.documents {
		if doc.Saved {
			saved = append(saved, doc)
		} else {
			unsaved = append(unsaved, doc)
		}
	}
	return saved, unsaved
}
