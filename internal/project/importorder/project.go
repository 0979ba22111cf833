package importorder

import (
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
)

// The files that each tool looks in, in its own order of preference.
var (
	ruffFiles  = []string{".ruff.toml", "ruff.toml", "pyproject.toml"}
	isortFiles = []string{".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini", ".editorconfig"}
)

// A project is a folder that has settings for one tool, Ruff or isort. The root
// is a project even if it has none. Paths in a project are relative to the root.
type project struct {
	dir   string
	order analysis.ImportOrder

	configured   bool // the tool has settings in dir
	sortsImports bool // Ruff's settings show that it is used to sort imports

	ruff *RuffSettings // nil unless the tool is Ruff, and is configured

	sources    []string // patterns of the folders that hold first-party modules
	namespaces []string // patterns of the packages that have no __init__.py

	// The tool sorts a file if included is nil or matches it, and skipped does not match it.
	included, skipped []filePattern
}

// A tool is Ruff or isort.
type tool struct {
	// read fills in a project from the tool's settings in its folder, and reports whether there are any.
	read func(*Reader, *project) bool
	// projects caches the result of projectOf for each folder.
	projects map[string]*project
}

// projectOf returns the tool's nearest project at or above dir. Each tool ignores the other's settings.
func (r *Reader) projectOf(t tool, dir string) *project {
	if p := t.projects[dir]; p != nil {
		return p
	}
	p := &project{dir: dir}
	p.configured = t.read(r, p)
	if p.configured || dir == "." {
		if p.sources == nil {
			p.sources = []string{dir, path.Join(dir, "src")}
		}
		p.order.Sources = r.modulesIn(r.expandGlobs(p.sources))
		p.namespaces = r.expandGlobs(p.namespaces)
	} else {
		p = r.projectOf(t, path.Dir(dir))
	}
	t.projects[dir] = p
	return p
}

// orderFor returns the order for a file. It is Ruff's if Ruff sorts imports or isort
// has no settings, and isort's if Ruff has none. Otherwise either tool may be the
// one in use, so sorting is turned off unless the two agree.
func (r *Reader) orderFor(file string) analysis.ImportOrder {
	ruff := r.projectOf(r.ruff, path.Dir(file))
	isort := r.projectOf(r.isort, path.Dir(file))
	if !isort.configured || ruff.sortsImports {
		return r.orderIn(ruff, file)
	}
	order := r.orderIn(isort, file)
	if !ruff.configured {
		return order
	}
	// isort's settings often list first-party modules that Ruff finds by itself. That is no disagreement.
	order.FirstParty = slices.DeleteFunc(slices.Clone(order.FirstParty), func(module string) bool {
		return module == order.Package || slices.Contains(order.Sources, module)
	})
	if len(order.FirstParty) == 0 {
		order.FirstParty = nil // DeepEqual tells an empty slice from nil
	}
	if !reflect.DeepEqual(order, r.orderIn(ruff, file)) {
		order.Off = true
	}
	return order
}

// orderIn returns the order that the tool of p gives a file.
func (r *Reader) orderIn(p *project, file string) analysis.ImportOrder {
	order := p.order
	order.Package = r.packageOf(path.Dir(file), p.namespaces)
	order.Off = order.Off || p.skips(file)
	return order
}

// skips reports whether the tool's settings leave the file unsorted.
func (p *project) skips(file string) bool {
	matches := func(pattern filePattern) bool { return pattern.matches(file) }
	included := p.included == nil || slices.ContainsFunc(p.included, matches)
	return !included || slices.ContainsFunc(p.skipped, matches)
}

// resolve turns name, a path in a settings file in dir, into a path from the root.
// A path that depends on the machine or leaves the root cannot be read, so it turns sorting off.
func (p *project) resolve(dir, name string) string {
	name = filepath.ToSlash(name)
	resolved := path.Join(dir, name)
	if path.IsAbs(name) || strings.ContainsAny(name, "$~:") || !filepath.IsLocal(resolved) {
		p.order.Off = true
	}
	return resolved
}

func (p *project) resolveAll(dir string, names []string) []string {
	resolved := []string{} // not nil, which would mean that the setting is absent
	for _, name := range names {
		resolved = append(resolved, p.resolve(dir, name))
	}
	return resolved
}
