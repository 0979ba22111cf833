package project

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// DefaultPolicy returns the policy of files that have none. It is shared, so it must not be changed.
var DefaultPolicy = sync.OnceValue(policy.Default)

// A PolicyFile is a policy as it was read from disk.
type PolicyFile struct {
	// Path is relative to the root, or absolute for a named policy outside the root.
	Path string
	// Text is what the file held.
	Text string
	// Problems are the errors and warnings in Text.
	Problems []policy.Problem

	content fileContent
	// inForce is what the file says or, while it is broken, what it last said.
	// It is nil if the file holds no policy.
	inForce *policy.Policy
}

func (f *PolicyFile) governs() bool { return f != nil && f.inForce != nil }

// A fileContent is the result of reading a small file. Comparing two of them
// detects a change more surely than comparing the file's times does.
type fileContent struct {
	exists    bool
	text      string
	readError string // why an existing file could not be read
}

// readFile reads a file by its absolute path, or by its path from the root.
func (p *Project) readFile(name string) fileContent {
	if draft, ok := p.config.Drafts[name]; ok {
		return fileContent{exists: true, text: draft}
	}
	root := p.root
	if filepath.IsAbs(name) {
		root, _ = workspace.Open(filepath.Dir(name)) // with no such folder, there is no file either
		name = filepath.Base(name)
	}
	if root == nil {
		return fileContent{}
	}
	src, err := root.Read(name)
	switch {
	case err == nil:
		return fileContent{exists: true, text: src}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, workspace.ErrNotRegular):
		return fileContent{}
	}
	return fileContent{exists: true, readError: strings.TrimPrefix(err.Error(), name+": ")}
}

// CheckPolicy returns the problems of src as the text of the file at name, which may
// be absolute. It reports false if a file of that name is not read as a policy.
func (p *Project) CheckPolicy(name, src string) (problems []policy.Problem, isPolicy bool) {
	name = p.policyName(name)
	if !p.readsAsPolicy(name) {
		return nil, false
	}
	_, problems = p.parse(name, src)
	return problems, true
}

// ChangesPolicy reports whether a change gives some files another policy, or a broken one.
func (p *Project) ChangesPolicy(c patch.Change) bool {
	if !p.readsAsPolicy(c.Path) {
		return false
	}
	settingsIn := func(src string, exists bool) string {
		pol, problems := p.parse(c.Path, src)
		switch {
		case !exists:
		case pol != nil:
			return pol.Hash
		case policy.ErrorOf(problems) != nil:
			return "broken"
		}
		return ""
	}
	return settingsIn(c.Before, !c.Created) != settingsIn(c.After, !c.Deleted)
}

func (p *Project) readsAsPolicy(name string) bool {
	base := path.Base(name)
	return name == p.namedPolicy() || base == policy.FileName || base == policy.Pyproject
}

// namedPolicy returns the name of the policy that the front end chose, or "".
func (p *Project) namedPolicy() string {
	if p.config.Policy == "" {
		return ""
	}
	return p.policyName(p.config.Policy)
}

// policyName spells a path from the root if it lies within, and otherwise absolutely.
func (p *Project) policyName(name string) string {
	if p.root == nil {
		return filepath.Clean(name)
	}
	if !filepath.IsAbs(name) {
		name = p.root.Abs(name)
	}
	if rel, ok := workspace.Within(p.root.Dir(), name); ok {
		return rel
	}
	// The root's own name is free of links, such as the one from /var to /private/var on macOS.
	if dir, ok := workspace.Within(p.root.Dir(), workspace.RealPath(filepath.Dir(name))); ok {
		return path.Join(dir, filepath.Base(name))
	}
	return name
}

// parse is stricter with the file that the user named: that one must hold a policy.
func (p *Project) parse(name, src string) (*policy.Policy, []policy.Problem) {
	parse := policy.Parse
	if name == p.namedPolicy() {
		parse = policy.ParseNamed
	}
	pol, problems := parse(name, src)
	if pol != nil && len(pol.Constraints.DoNotTouch) > 0 && p.root != nil && p.root.IgnoresCase() {
		pol.Constraints.IgnoreCase()
	}
	return pol, problems
}

// parsePolicy returns the policy file with that content. If it is broken, the
// file's last good version stays in force.
func (p *Project) parsePolicy(name string, content fileContent) *PolicyFile {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous := p.parsed[name]
	if previous != nil && previous.content == content {
		return previous
	}
	file := &PolicyFile{Path: name, Text: content.text, content: content}
	switch {
	case content.readError != "":
		file.Problems = []policy.Problem{{Path: name, Line: 1, Message: "the file cannot be read: " + content.readError}}
	case content.exists:
		file.inForce, file.Problems = p.parse(name, content.text)
	case name == p.namedPolicy():
		file.Problems = []policy.Problem{{Path: name, Line: 1, Message: "there is no such policy file; correct the path, or name none to use the nearest policy.toml"}}
	default:
		delete(p.parsed, name)
		return file
	}
	if policy.ErrorOf(file.Problems) != nil {
		file.inForce = fallbackPolicy(name)
		if previous.governs() {
			file.inForce = previous.inForce
		}
	}
	p.parsed[name] = file
	return file
}

// fallbackPolicy stands in for a policy that has never been readable. The real one
// may well forbid what the default would do on save, so under this one nothing is AUTO.
func fallbackPolicy(name string) *policy.Policy {
	pol := policy.Default()
	pol.Path = name
	pol.Packs.NeverAuto = everyRule
	return pol
}
