// Package anchorindex finds the files of a project that hold anchors, and keeps an
// index of them in step with the disk and with an editor's buffers.
package anchorindex

import (
	"context"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/filecache"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// An Index ranks a project's anchors, and reads again only the files that change.
// It is safe for concurrent use.
type Index struct {
	paths   []string
	anchors anchors.Index

	updating   sync.Mutex // one update at a time
	wasUpdated bool

	mu sync.Mutex
	// indexed holds the stamp of the text that was last indexed for each file, from the disk or a buffer.
	indexed map[string]workspace.Stamp
	lexicon map[string][]string
	// source is that of the latest query.
	source workspace.Source
}

// New returns an empty index for the files under paths (by default, the root).
func New(paths []string) *Index {
	return &Index{paths: paths, indexed: map[string]workspace.Stamp{}}
}

// CountSources estimates the size of the project's index. It counts the files whose extension has a grammar, and reads none of them.
func CountSources(settings *project.Settings) int {
	listing, _ := settings.Walk(nil, hasGrammar) // what cannot be listed cannot be indexed either
	return len(listing.Files)
}

// UpdateOptions adjust one update.
type UpdateOptions struct {
	// NoCache neither reads nor writes the cache.
	NoCache bool
	// InBackground leaves a core free for someone who is typing.
	InBackground bool
	// Progress, if not nil, counts the changed files.
	Progress parallel.Progress
}

// Update indexes what has changed on disk, and returns notices of the files that it could not read in full.
func (x *Index) Update(ctx context.Context, settings *project.Settings, opts UpdateOptions) (notices []string, err error) {
	x.updating.Lock()
	defer x.updating.Unlock()
	set, err := FindFiles(settings, x.paths)
	if err != nil {
		return nil, err
	}
	set.Files = x.reconcile(set.Files)
	if opts.InBackground {
		set.workers = max(1, set.workers-1)
	}
	// Later updates are of a few files, which take less time than loading the cache does.
	var cache *filecache.Cache
	if !opts.NoCache && !x.wasUpdated && len(set.Files) > 0 {
		cache = openCache(settings.Project())
	}
	x.wasUpdated = true
	notices, err = set.Read(ctx, opts.Progress, func(i int, src string) { x.setFromDisk(set.Files[i], src, cache) })
	x.forgetUnread(set.Files)
	for _, file := range set.Files {
		if omission := x.anchors.Omission(file.Path); omission != "" {
			notices = append(notices, text.ShowPath(file.Path)+": some anchors are left out: "+omission)
		}
	}
	if cache != nil {
		cache.Save(func(rel string) bool { return set.disk.Stamp(rel).Exists() })
	}
	return notices, err
}

// reconcile takes in a new listing: it forgets the files that are gone, renews the
// lexicon, and returns the files that need reading.
func (x *Index) reconcile(files []File) []File {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.lexicon = mergeLexicons(files)
	present := make(map[string]bool, len(files))
	for _, file := range files {
		present[file.Path] = true
	}
	for rel, stamp := range x.indexed {
		if !present[rel] && !stamp.IsBuffer() {
			delete(x.indexed, rel)
			x.anchors.Delete(rel)
		}
	}
	return slices.DeleteFunc(files, func(file File) bool {
		stamp := x.indexed[file.Path]
		return stamp.IsBuffer() || stamp == file.stamp
	})
}

func (x *Index) setFromDisk(file File, src string, cache *filecache.Cache) {
	// Indexing is the slow part, so it is done outside the lock.
	x.setWithCache(file.Path, src, cache)

	x.mu.Lock()
	defer x.mu.Unlock()
	if x.indexed[file.Path].IsBuffer() {
		// The file was opened meanwhile, and its buffer has just been overwritten in the index.
		x.readAgain(file.Path)
	} else {
		x.indexed[file.Path] = file.stamp
	}
}

// forgetUnread drops the old anchors of files that changed but could not be read. The next
// update tries them again, and so repeats the notice.
func (x *Index) forgetUnread(files []File) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, file := range files {
		if stamp := x.indexed[file.Path]; !stamp.IsBuffer() && stamp != file.stamp {
			delete(x.indexed, file.Path)
			x.anchors.Delete(file.Path)
		}
	}
}

// mergeLexicons pools the words of every policy in force, as a request belongs to no one folder.
func mergeLexicons(files []File) map[string][]string {
	merged := map[string][]string{}
	seen := map[*policy.Policy]bool{}
	for _, file := range files {
		if seen[file.Policy] {
			continue
		}
		seen[file.Policy] = true
		for word, meanings := range file.Policy.Lexicon {
			merged[word] = append(merged[word], meanings...)
		}
	}
	return merged
}

// Suggest returns the best anchors for a request, with their details. It sets the Lexicon and Read
// of opts. The buffers of source stand in for their files, whether or not those are on disk.
func (x *Index) Suggest(request string, source workspace.Source, opts anchors.Options) anchors.Result {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.source = source
	for rel, stamp := range x.indexed {
		if _, open := source.Buffer(rel); stamp.IsBuffer() && !open {
			x.readAgain(rel)
		}
	}
	for rel := range source.Buffers() {
		if x.indexed[rel] != source.Stamp(rel) {
			x.readAgain(rel)
		}
	}
	opts.Lexicon = x.lexicon
	opts.Read = source.Read
	return x.anchors.Suggest(request, opts)
}

// readAgain indexes a file as it is now, after its buffer was opened, edited or closed.
func (x *Index) readAgain(rel string) {
	stamp := x.source.Stamp(rel)
	src, err := x.source.Read(rel)
	if err != nil {
		delete(x.indexed, rel)
		x.anchors.Delete(rel)
		return
	}
	x.indexed[rel] = stamp
	x.anchors.Set(rel, src)
}
