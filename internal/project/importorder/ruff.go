package importorder

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
)

// A ruffFile holds the Ruff settings of one file. The paths in them are relative to dir, the file's folder.
type ruffFile struct {
	dir      string
	settings table
}

// lint returns the file's lint settings. They may also be at the top level, as they were before Ruff 0.2.
func (f ruffFile) lint() table {
	lint := maps.Clone(f.settings)
	maps.Copy(lint, subtable(f.settings, "lint"))
	return lint
}

// readRuff fills in p from the Ruff settings in its folder, and reports whether there are any.
func (r *Reader) readRuff(p *project) bool {
	for _, name := range ruffFiles {
		if !r.has(p.dir, name) {
			continue
		}
		if chain := r.readRuffChain(p, path.Join(p.dir, name), 0); chain != nil {
			p.applyRuff(chain)
			p.ruff = newRuffSettings(p.dir, chain)
			return true
		}
	}
	return false
}

// readRuffChain returns the settings of the files that file extends, and last its
// own. It returns nil if file has no Ruff settings. If an extended file cannot be
// read, it turns sorting off in p.
func (r *Reader) readRuffChain(p *project, file string, depth int) []ruffFile {
	const maxExtends = 8
	settings := r.readTOML(p, file)
	if path.Base(file) == "pyproject.toml" {
		settings = subtable(settings, "tool", "ruff")
	}
	if settings == nil {
		return nil
	}
	var chain []ruffFile
	if base, extends := settings["extend"].(string); extends {
		base = p.resolve(path.Dir(file), base)
		if depth < maxExtends && filepath.IsLocal(base) && r.has(path.Dir(base), path.Base(base)) {
			chain = r.readRuffChain(p, base, depth+1)
		}
		if chain == nil {
			p.order.Off = true
		}
	}
	return append(chain, ruffFile{path.Dir(file), settings})
}

// applyRuff fills in p from a chain of files. A key in a later file replaces the same key in an earlier one.
func (p *project) applyRuff(chain []ruffFile) {
	isort := table{}
	skipped := map[string][]filePattern{} // by the key that lists them, as a later file may replace it
	selected := true
	for _, file := range chain {
		lint := file.lint()
		maps.Copy(isort, subtable(lint, "isort"))
		if on, specified := selectsSorting(lint); specified {
			selected = on
			p.sortsImports = on
		}
		if value, set := file.settings["src"]; set {
			p.sources = p.resolveAll(file.dir, asList(value))
		}
		if value, set := file.settings["namespace-packages"]; set {
			p.namespaces = p.resolveAll(file.dir, asList(value))
		}
		if value, set := file.settings["include"]; set {
			p.included = patternsAt(file.dir, asList(value))
		}
		if value, set := file.settings["exclude"]; set {
			skipped["exclude"] = patternsAt(file.dir, asList(value))
		}
		if value, set := subtable(file.settings, "lint")["exclude"]; set {
			skipped["lint.exclude"] = patternsAt(file.dir, asList(value))
		}
		if ignores := subtable(lint, "per-file-ignores"); ignores != nil {
			skipped["per-file-ignores"] = patternsAt(file.dir, filesIgnoringSorting(ignores))
		}
		// The "extend-" keys add to those of earlier files.
		added := append(asList(lint["extend-exclude"]), filesIgnoringSorting(subtable(lint, "extend-per-file-ignores"))...)
		p.skipped = append(p.skipped, patternsAt(file.dir, added)...)
	}
	for _, patterns := range skipped {
		p.skipped = append(p.skipped, patterns...)
	}
	p.applyIsort(isort)
	if len(isort) > 0 {
		p.sortsImports = true
	}
	if !selected {
		p.order.Off = true
	}
}

// sortingSelectors are the ways to name Ruff's rule I001, from the widest to the narrowest.
var sortingSelectors = []string{"ALL", "style", "I", "I0", "I00", "I001", "unsorted-imports"}

// narrowestSelector returns the index of the narrowest of sortingSelectors in the lists, or -1.
func narrowestSelector(lists ...any) int {
	index := -1
	for _, list := range lists {
		for _, selector := range asList(list) {
			index = max(index, slices.Index(sortingSelectors, selector))
		}
	}
	return index
}

// selectsSorting reports whether one file's lint settings turn I001 on. specified is
// false if they turn it neither on nor off. The narrower selector wins, and "ignore" wins a tie.
func selectsSorting(lint table) (on, specified bool) {
	selected := narrowestSelector(lint["select"], lint["extend-select"])
	ignored := narrowestSelector(lint["ignore"], lint["extend-ignore"])
	return selected > ignored, selected >= 0 || ignored >= 0 || lint["select"] != nil
}

// filesIgnoringSorting returns the patterns of a per-file-ignores table for which I001 is ignored.
func filesIgnoringSorting(ignores table) (patterns []string) {
	for pattern, selectors := range ignores {
		if narrowestSelector(selectors) >= 0 {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
