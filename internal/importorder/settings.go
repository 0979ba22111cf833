package importorder

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/text"
)

type table = map[string]any

// readRuff takes in the Ruff settings of the project's folder, and reports whether there are any.
func (r *Reader) readRuff(p *project) bool {
	for _, name := range ruffFiles {
		if r.has(p.dir, name) && r.readRuffFile(p, path.Join(p.dir, name), 0) {
			return true
		}
	}
	return false
}

func (r *Reader) readRuffFile(p *project, file string, depth int) bool {
	const maxExtends = 8
	settings := r.readTOML(p, file)
	if path.Base(file) == "pyproject.toml" {
		settings = subtable(settings, "tool", "ruff")
	}
	if settings == nil {
		return false
	}
	if base, ok := settings["extend"].(string); ok {
		base = path.Join(path.Dir(file), base)
		if depth == maxExtends || !filepath.IsLocal(base) || !r.readRuffFile(p, base, depth+1) {
			p.order.Off = true
		}
	}
	if sources := words(settings["src"]); sources != nil {
		p.sources = sources
	}
	// Lint settings may also stand at the top level, as they did before Ruff 0.2.
	for _, lint := range []table{settings, subtable(settings, "lint")} {
		p.takeIsort(subtable(lint, "isort"))
		p.skipped = slices.Concat(p.skipped, words(lint["exclude"]), words(lint["extend-exclude"]),
			ignoringFiles(subtable(lint, "per-file-ignores")), ignoringFiles(subtable(lint, "extend-per-file-ignores")))
	}
	return true
}

func ignoringFiles(ignores table) (patterns []string) {
	for _, pattern := range slices.Sorted(maps.Keys(ignores)) {
		if slices.ContainsFunc(words(ignores[pattern]), func(code string) bool { return slices.Contains([]string{"ALL", "I", "I0", "I00", "I001"}, code) }) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// readIsort is readRuff for isort.
func (r *Reader) readIsort(p *project) bool {
	for _, name := range isortFiles {
		if !r.has(p.dir, name) {
			continue
		}
		var settings table
		switch file := path.Join(p.dir, name); name {
		case "pyproject.toml":
			settings = subtable(r.readTOML(p, file), "tool", "isort")
		case ".editorconfig":
			settings = readINI(r.read(file), "*.py", "**.py")
			maps.DeleteFunc(settings, func(key string, _ any) bool { return !isIsortKey(key) })
		default:
			settings = readINI(r.read(file), "isort", "tool:isort", "settings")
		}
		if len(settings) > 0 {
			p.takeIsort(settings)
			return true
		}
	}
	return false
}

func isIsortKey(key string) bool {
	return strings.HasPrefix(key, "known_") || strings.HasPrefix(key, "force_") || slices.Contains([]string{"profile", "sections", "default_section"}, key)
}

// takeIsort takes in settings under either tool's names. A key that it does not know may change the order.
func (p *project) takeIsort(settings table) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		values := words(settings[key])
		switch key = strings.ReplaceAll(key, "-", "_"); key {
		case "known_first_party":
			p.order.FirstParty = append(p.order.FirstParty, values...)
		case "known_third_party":
			p.order.ThirdParty = append(p.order.ThirdParty, values...)
		case "known_local_folder":
			p.order.LocalFolder = append(p.order.LocalFolder, values...)
		case "extra_standard_library", "known_standard_library":
			p.order.StandardLibrary = append(p.order.StandardLibrary, values...)
		case "src_paths":
			p.sources = append(p.sources, values...)
		case "skip", "extend_skip", "skip_glob", "extend_skip_glob":
			p.skipped = append(p.skipped, values...)
		default:
			p.order.Off = p.order.Off || !keepsOrder(key, values)
		}
	}
}

// keepsOrder reports whether a setting is about wrapping or spacing alone, or has its default value.
func keepsOrder(key string, values []string) bool {
	value := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(strings.Join(values, " ")))
	switch key {
	case "line_length", "wrap_length", "multi_line_output", "include_trailing_comma", "force_grid_wrap", "use_parentheses",
		"ensure_newline_before_comments", "split_on_trailing_comma", "force_wrap_aliases", "balanced_wrapping", "indent",
		"lines_after_imports", "lines_before_imports", "lines_between_types", "combine_as_imports", "combine_star",
		"force_single_line", "single_line_exclusions", "required_imports", "add_imports",
		"py_version", "atomic", "filter_files", "skip_gitignore", "color_output", "quiet", "verbose":
		return true
	case "profile":
		return value == "black" || value == "django" || value == "hug"
	case "order_by_type", "detect_same_package":
		return value == "true"
	case "default_section":
		return value == "thirdparty"
	case "relative_imports_order":
		return value == "furthesttoclosest"
	case "sections", "section_order":
		return strings.Replace(value, "standardlibrary", "stdlib", 1) == "future stdlib thirdparty firstparty localfolder"
	}
	return value == "false" || value == ""
}

// readTOML turns the rule off where a file does not parse: it may hold any order.
func (r *Reader) readTOML(p *project, file string) table {
	settings := table{}
	if err := toml.Unmarshal([]byte(r.read(file)), &settings); err != nil {
		p.order.Off = true
	}
	return settings
}

func subtable(t table, keys ...string) table {
	for _, key := range keys {
		t, _ = t[key].(table)
	}
	return t
}

// words returns a setting as a list, whether it is written as one or as text with commas.
func words(value any) (list []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, element := range value {
			list = append(list, fmt.Sprint(element))
		}
	default:
		list = strings.FieldsFunc(fmt.Sprint(value), func(r rune) bool { return r == ',' || r <= ' ' })
	}
	return list
}

// readINI returns the keys of the named sections. An indented line continues the value above it.
func readINI(src string, sections ...string) table {
	settings := table{}
	wanted, key := false, ""
	for line := range text.EachLine(src) {
		content := strings.TrimSpace(line)
		equals := strings.IndexAny(content, "=:")
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
		case line[0] == '[':
			wanted, key = slices.Contains(sections, strings.Trim(content, "[]")), ""
		case !wanted:
		case key != "" && text.Indent(line) != "":
			settings[key] = fmt.Sprint(settings[key], " ", content)
		case equals > 0:
			key = strings.TrimSpace(content[:equals])
			settings[key] = content[equals+1:]
		}
	}
	return settings
}
