package scan

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan/cache"
)

// openCache returns the project's cache, or nil if it can have none. That only costs time.
func openCache(p *project.Project) *cache.Cache {
	dir, err := p.Store().CacheDir()
	if err != nil {
		return nil
	}
	return cache.Open(dir, cache.PresentTexts)
}

// linterCacheDir returns the folder in which linters may keep their caches, or "". As with
// our own cache, a scan that is to make edits does not rely on theirs.
func (s *scanner) linterCacheDir() string {
	if s.cache == nil || !s.opts.ReportOnly {
		return ""
	}
	return s.cache.Dir()
}

// save stores a cache, which may be nil.
func (s *scanner) save(c *cache.Cache) {
	if c != nil {
		c.Save(func(rel string) bool { return s.source.Disk().Stamp(rel).Exists() })
	}
}

// analyzeWithCache returns f with its own findings, from c if they are there. c may be nil. The linters'
// findings are not among them, since they follow from files that fixpack does not know of.
func analyzeWithCache(c *cache.Cache, f *File, reportOnly bool) (*File, error) {
	if c == nil {
		return f.updateWithoutTree(f.Text)
	}
	key := c.Key(f.inputs()...)
	// No edit comes from the cache, so a file with fixes is analysed anew unless they go unused.
	if cached, ok := c.Get(f.Path, key, len(f.Linters) > 0); ok && (reportOnly || !hasFixes(cached.Findings)) {
		next := f.clone()
		next.takeCached(cached)
		return next, nil
	}
	f, err := f.updateWithoutTree(f.Text)
	// The cache holds no warnings, so a file that has any is analysed, and warned of, each time.
	if err == nil && len(f.Warnings) == 0 {
		c.Put(f.Path, key, cache.Result{Findings: f.own, Gap: f.Gap, Scopes: f.scopes})
	}
	return f, err
}

// takeCached gives a cached result to a file that is not shared yet.
func (f *File) takeCached(cached cache.Result) {
	f.own = cached.Findings
	f.Gap = cached.Gap
	f.scopes = cached.Scopes
	f.mergeFindings()
}

// inputs returns all that the file's cached result follows from, apart from its path.
func (f *File) inputs() []string { return append(f.inputsApartFromText(), f.Text) }

func (f *File) inputsApartFromText() []string {
	imports := ""
	if f.Language.SortsImports {
		imports = f.Settings.ImportOrderKey(f.Path)
	}
	return []string{f.Language.Name, f.Policy.Hash, strings.Join(f.Policy.SuppressedRules(f.Path), "\x00"), imports}
}

// unread asks the cache about a file that has no text yet. The answer is empty where the text is needed in any case.
// With quotesFindings, only a clean file can be known unread. That is also what keeps edits from being taken from the cache.
func (s *scanner) unread(f *File, quotesFindings bool) cache.Unread {
	if s.cache == nil || f.isBuffer || s.imported[f.Path] != nil || len(f.Linters) > 0 {
		return cache.Unread{}
	}
	key := s.cache.Key(f.inputsApartFromText()...)
	return s.cache.Unread(f.Path, s.settings.Project().Root().Abs(f.Path), key, quotesFindings)
}

func hasFixes(findings []analysis.Finding) bool {
	return slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Fix != nil })
}
