package importorder

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fixpack/fixpack/analysis"
)

// The files that each tool looks in, in its own order of preference.
var (
	ruffFiles  = []string{".ruff.toml", "ruff.toml", "pyproject.toml"}
	isortFiles = []string{".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini", ".editorconfig"}
)

// A project is a folder with import settings, or the root.
type project struct {
	dir     string
	order   analysis.ImportOrder
	sources []string // patterns for the source folders, from dir
	skipped []string // patterns for the files whose imports are not sorted, from dir
}

// projectOf returns the nearest project at or above dir.
func (r *Reader) projectOf(dir string) *project {
	if p := r.projects[dir]; p != nil {
		return p
	}
	p := &project{dir: dir}
	hasRuff, hasIsort := r.readRuff(p), r.readIsort(p)
	if hasRuff || hasIsort || dir == "." {
		p.order.Sources = r.modulesIn(r.sourceFolders(p))
	} else {
		p = r.projectOf(path.Dir(dir))
	}
	r.projects[dir] = p
	return p
}

func (r *Reader) sourceFolders(p *project) (dirs []string) {
	if p.sources == nil {
		p.sources = []string{".", "src"}
	}
	for _, pattern := range p.sources {
		switch pattern = path.Join(p.dir, filepath.ToSlash(pattern)); {
		case !filepath.IsLocal(pattern):
			p.order.Off = true // modules beyond the root cannot be told from third-party ones
		case strings.Contains(pattern, "*"):
			matches, _ := doublestar.Glob(os.DirFS(r.root), pattern)
			dirs = append(dirs, matches...)
		default:
			dirs = append(dirs, pattern)
		}
	}
	return dirs
}

// skips reports whether a pattern names the file or a folder above it, by path or by name.
func (p *project) skips(file string) bool {
	if p.dir != "." {
		file = strings.TrimPrefix(file, p.dir+"/")
	}
	return slices.ContainsFunc(p.skipped, func(pattern string) bool {
		pattern, negated := strings.CutPrefix(pattern, "!")
		// In both tools a * also matches a slash.
		pattern = strings.ReplaceAll(strings.ReplaceAll(path.Clean(pattern), "**/", "{,*/}"), "/", "\x00")
		for name := file; name != "."; name = path.Dir(name) {
			if doublestar.MatchUnvalidated(pattern, strings.ReplaceAll(name, "/", "\x00")) || doublestar.MatchUnvalidated(pattern, path.Base(name)) {
				return !negated
			}
		}
		return negated
	})
}
