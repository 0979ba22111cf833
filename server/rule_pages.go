package server

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/ruledoc"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/workspace"
)

// rulePages are the files that the links to fixpack's own rules and a team's lead to. They open
// with no network, and describe the very version that is running. Each is written when it
// is first linked to, in a temporary folder that goes when the server ends.
type rulePages struct {
	// dir is named at once, and made with the first page.
	dir     string
	makeDir func() error

	mu sync.Mutex
	// byRule holds the address of each page that was asked for, or "" if it could not be written.
	byRule map[ruleKey]uri.URI
	// byContent lets policies share the pages that they have in common.
	byContent map[string]uri.URI
}

// A ruleKey names a rule of one version of a policy file.
type ruleKey struct{ policyPath, policyHash, id string }

func newRulePages() *rulePages {
	dir := filepath.Join(workspace.RealPath(os.TempDir()), "fixpack-rules-"+rand.Text()[:10])
	return &rulePages{
		dir:       dir,
		makeDir:   sync.OnceValue(func() error { return os.Mkdir(dir, 0o700) }),
		byRule:    map[ruleKey]uri.URI{},
		byContent: map[string]uri.URI{},
	}
}

// linkOf returns the address of the page on a finding's rule, or "". A linter gives its own.
func (p *rulePages) linkOf(pol *policy.Policy, f *analysis.Finding) uri.URI {
	if f.Source != "" {
		return uri.URI(f.URL)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	key := ruleKey{pol.Path, pol.Hash, f.Rule}
	link, known := p.byRule[key]
	if known {
		return link
	}
	if i := slices.IndexFunc(pol.Rules, func(rule analysis.Rule) bool { return rule.ID == f.Rule }); i >= 0 {
		link = p.write(pol.Rules[i], pol)
	}
	p.byRule[key] = link
	return link
}

// write returns the address of a rule's page, which it writes unless that has been done. The caller holds the lock.
func (p *rulePages) write(rule analysis.Rule, pol *policy.Policy) uri.URI {
	content := "# " + rule.ID + "\n\n"
	name := rule.ID
	if isBuiltinRule(rule.ID) {
		content += ruledoc.Body(rule)
	} else {
		content += ruledoc.QueryBody(rule, pol.Path)
		name += "-" + state.Hash(content)[:6] // two policies may give one ID to different rules
	}
	path := filepath.Join(p.dir, name+".md")
	if p.byContent[content] == "" && p.makeDir() == nil && os.WriteFile(path, []byte(content), 0o600) == nil {
		p.byContent[content] = uri.File(path)
	}
	return p.byContent[content]
}

var builtinRules = sync.OnceValue(analysis.Rules)

func isBuiltinRule(id string) bool {
	return slices.ContainsFunc(builtinRules(), func(rule analysis.Rule) bool { return rule.ID == id })
}

// holds reports whether an absolute path is that of a page.
func (p *rulePages) holds(path string) bool { return filepath.Dir(path) == p.dir }

func (p *rulePages) remove() {
	_ = os.RemoveAll(p.dir) // nobody is left to tell of a failure
}
