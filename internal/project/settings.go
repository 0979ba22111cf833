package project

import (
	"io/fs"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/importorder"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/packs"
)

// Settings are one version of all that decides a result apart from a file's own text:
// the policies, the import settings, the skiplist, the trusted commands and the merge bases. Each is read at
// most once, so a command that keeps to one Settings cannot see a policy change half way.
// Settings are safe for concurrent use.
type Settings struct {
	project  *Project
	policies *policySet
	imports  *importorder.Reader
	skiplist skiplist
	trusted  *trustRecord
	bases    *baseSet

	// lookahead finds the policies of files that may turn out not to be checked. It is apart
	// from policies, so that the problems of a policy that governs nothing are not reported.
	lookahead *policySet
	// imported names the linters whose reports are read from files.
	imported []string
	// extended maps each policy to its copy with the front end's linters.
	extended *sync.Map
}

// A skiplist is the project's skiplist as it was read.
type skiplist struct {
	file fileContent
	ids  map[string]bool
	err  error
}

// ReadSettings returns settings that follow the disk as it is now.
func (p *Project) ReadSettings() *Settings {
	s := &Settings{
		project:   p,
		policies:  newPolicySet(p),
		skiplist:  p.readSkiplist(),
		trusted:   new(trustRecord),
		bases:     newBaseSet(),
		lookahead: newPolicySet(p),
		extended:  new(sync.Map),
	}
	if p.root == nil {
		s.imports = importorder.NewReader("")
	} else {
		s.imports = importorder.NewReader(p.root.Dir())
	}
	return s
}

// WithNewSkiplist returns the same settings with the skiplist read again, for a command that has changed it.
func (s *Settings) WithNewSkiplist() *Settings {
	next := *s
	next.skiplist = s.project.readSkiplist()
	return &next
}

func (p *Project) readSkiplist() skiplist {
	if p.root == nil {
		return skiplist{}
	}
	file := p.readFile(state.SkiplistFile)
	skips, err := p.store.Skiplist()
	ids := map[string]bool{}
	for id := range skips {
		ids[id] = true
	}
	return skiplist{file: file, ids: ids, err: err}
}

// Project returns the project that the settings belong to.
func (s *Settings) Project() *Project { return s.project }

// SkiplistError says why the skiplist cannot be read. It is nil if it can.
func (s *Settings) SkiplistError() error { return s.skiplist.err }

// Policy returns the policy in force for the file at rel, which need not exist; "."
// gives the root's. A broken one is a [*policy.Error], unless the project is lenient.
func (s *Settings) Policy(rel string) (*policy.Policy, error) {
	file := s.policies.nearest(rel)
	if file == nil {
		return s.withLinters(DefaultPolicy())
	}
	if err := policy.ErrorOf(file.Problems); err != nil && !s.project.config.Lenient {
		return nil, err
	}
	return s.withLinters(file.inForce)
}

// PolicyFileOf returns the policy file that governs the file at rel, or nil if there is none.
func (s *Settings) PolicyFileOf(rel string) *PolicyFile { return s.policies.nearest(rel) }

// PolicyFiles returns the root's policy file and any others that have been consulted, sorted by path.
func (s *Settings) PolicyFiles() []*PolicyFile {
	s.policies.nearest(".")
	return s.policies.consulted()
}

// ImportOrder returns what the project's layout and tools say about the order of a file's imports.
func (s *Settings) ImportOrder(rel string) analysis.ImportOrder { return s.imports.For(rel) }

// ImportOrderKey returns a short text that differs whenever [Settings.ImportOrder] does.
func (s *Settings) ImportOrderKey(rel string) string { return s.imports.Key(rel) }

// UseFolders lets the settings take what folders hold from a walk that has just been made, and not from the disk, until done is called.
func (s *Settings) UseFolders(listing Listing) (done func()) {
	lend := func(folders map[string][]fs.DirEntry) {
		s.imports.Borrow(folders)
		s.policies.borrow(folders)
	}
	lend(listing.folders)
	return func() { lend(nil) }
}

// PackOptions returns a policy's options for packs, with the front end's choices and the skiplist.
func (s *Settings) PackOptions(pol *policy.Policy) packs.Options {
	opts := pol.Packs
	opts.Skipped = s.skiplist.ids
	if prefer := s.project.config.PreferPacks; prefer != nil {
		opts.PreferPacks = *prefer
	}
	// A skiplist that cannot be read may hold any pack, so none is applied unasked.
	if s.skiplist.err != nil {
		opts.NeverAuto = everyRule
	}
	return opts
}

// changedOnDisk reports whether any file that the settings have read is different now.
func (s *Settings) changedOnDisk() bool {
	return s.project.readFile(state.SkiplistFile) != s.skiplist.file || s.ChangedApartFromSkiplist()
}

// ChangedApartFromSkiplist reports whether the policies, import settings, trusted commands or merge bases are different now.
func (s *Settings) ChangedApartFromSkiplist() bool {
	policiesChanged := s.policies.changedOnDisk() || s.lookahead.changedOnDisk()
	return policiesChanged || s.imports.Stale() || s.trusted.changedOnDisk(s.project.root) || s.bases.hasMoved(s.project)
}

// everyRule names all rules, those of linters too.
var everyRule = []string{"*"}
