package server

import (
	"context"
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
	"github.com/fixpack/fixpack/server/internal/background"
)

// rulePages are the files that the links to fixpack's own rules and a team's lead to. They open
// with no network, and describe the very version that is running. They are in a temporary
// folder, which goes when the server ends.
type rulePages struct {
	background *background.Group
	// dir is named at once, and made with the first page.
	dir     string
	makeDir func() error

	mu sync.Mutex
	// byPolicy holds the pages of a policy's rules, by the rule's ID. Each is written by the first call.
	byPolicy map[policyKey]map[string]rulePage
	// byContent lets policies share the pages that they have in common.
	byContent map[string]rulePage
}

// A policyKey tells one version of a policy file from all others.
type policyKey struct{ path, hash string }

// A rulePage returns the address of a page, or "" if it could not be written.
type rulePage func() uri.URI

func newRulePages(group *background.Group) *rulePages {
	dir := filepath.Join(workspace.RealPath(os.TempDir()), "fixpack-rules-"+rand.Text()[:10])
	return &rulePages{
		background: group,
		dir:        dir,
		makeDir:    sync.OnceValue(func() error { return os.Mkdir(dir, 0o700) }),
		byPolicy:   map[policyKey]map[string]rulePage{},
		byContent:  map[string]rulePage{},
	}
}

// linkOf returns the address of the page on a finding's rule, or "". A linter gives its own.
func (p *rulePages) linkOf(pol *policy.Policy, f *analysis.Finding) uri.URI {
	if f.Source != "" {
		return uri.URI(f.URL)
	}
	if page := p.prepare(pol)[f.Rule]; page != nil {
		return page()
	}
	return ""
}

// prepare returns the pages of a policy's rules. The first time, it has them written
// in the background, so that a keystroke which brings a new finding need not wait for the disk.
func (p *rulePages) prepare(pol *policy.Policy) map[string]rulePage {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := policyKey{pol.Path, pol.Hash}
	if pages, ok := p.byPolicy[key]; ok {
		return pages
	}
	pages := map[string]rulePage{}
	for _, rule := range pol.Rules {
		pages[rule.ID] = p.pageOf(rule, pol)
	}
	p.byPolicy[key] = pages
	p.background.Go("rule pages", func(context.Context) {
		for _, page := range pages {
			page()
		}
	})
	return pages
}

func (p *rulePages) pageOf(rule analysis.Rule, pol *policy.Policy) rulePage {
	content := "# " + rule.ID + "\n\n"
	name := rule.ID
	if isBuiltinRule(rule.ID) {
		content += ruledoc.Body(rule)
	} else {
		content += ruledoc.QueryBody(rule, pol.Path)
		name += "-" + state.Hash(content)[:6] // two policies may give one ID to different rules
	}
	if p.byContent[content] == nil {
		p.byContent[content] = sync.OnceValue(func() uri.URI {
			path := filepath.Join(p.dir, name+".md")
			if p.makeDir() != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
				return ""
			}
			return uri.File(path)
		})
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
