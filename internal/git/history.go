package git

import (
	"context"
	"strconv"
	"strings"
)

// A LogEntry is a commit that has one parent, and what it changed.
type LogEntry struct {
	// ID and Parent are the IDs of the commit and of its parent.
	ID, Parent string
	// Subject is the first line of its message.
	Subject string
	// Changes are its files. A rename is a deletion and an addition.
	Changes []BlobChange
}

// A BlobChange is what a commit did to one file.
type BlobChange struct {
	// Path is the file's.
	Path string
	// Modified says that the file was neither added nor deleted, and kept its type.
	Modified bool
	// Before and After are the IDs of its contents.
	Before, After string
}

// Log returns up to count of the commits that lead to HEAD and have one parent, newest first.
// It passes over the first skip of them.
func (r *Repository) Log(ctx context.Context, skip, count int) (entries []LogEntry, err error) {
	fields, err := r.runList(ctx, "log", "--min-parents=1", "--max-parents=1", "--skip="+strconv.Itoa(skip), "--max-count="+strconv.Itoa(count),
		"--no-show-signature", "--encoding=UTF-8", "--format=%H %P %s", "--raw", "--no-abbrev", "--no-renames", "--no-color", "-z", "HEAD", "--")
	for i := 0; i < len(fields); i++ {
		field := strings.TrimPrefix(fields[i], "\n")
		// A change is ":MODE MODE ID ID STATUS", and its path is the next field.
		if parts := strings.Fields(field); strings.HasPrefix(field, ":") && len(parts) == 5 && i+1 < len(fields) && len(entries) > 0 {
			i++
			entry := &entries[len(entries)-1]
			isModified := parts[4] == "M" && strings.HasPrefix(parts[0], ":100")
			entry.Changes = append(entry.Changes, BlobChange{Path: fields[i], Modified: isModified, Before: parts[2], After: parts[3]})
		} else if parts := strings.SplitN(field, " ", 3); len(parts) == 3 {
			entries = append(entries, LogEntry{ID: parts[0], Parent: parts[1], Subject: parts[2]})
		}
	}
	return entries, err
}
