package linter

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// biomeProse is what only Biome's report for people says. Its wording is no promise, so no finding comes
// from it: if it changes, fixes are for review and no file is known to be ignored.
type biomeProse struct {
	// fixes is by a diagnostic's heading, as in "a.js:1:1 lint/style/useConst".
	fixes map[string]biomeFixLabel
	// processed are the files that Biome looked at, if listsFiles.
	processed  []string
	listsFiles bool
	// skipped are the files that have a diagnostic with no position, such as one that is too large, by its category.
	skipped map[string][]string
}

type biomeFixLabel struct {
	title  string
	isSafe bool
}

var (
	// biomeHeading captures a diagnostic's file, any position, and its category.
	biomeHeading = lazy.Regexp(`^(.+?)(:\d+:\d+)? ([a-z][\w/]*)(?: +[A-Z]+)* +━+$`)
	// biomeAdvice captures a line of advice. Quoted code cannot pass for one, as that has a margin with a bar.
	biomeAdvice = lazy.Regexp(`^  [iℹ] (.*)`)
)

func parseBiomeProse(report string) biomeProse {
	prose := biomeProse{fixes: map[string]biomeFixLabel{}, skipped: map[string][]string{}}
	heading := ""
	inList := false
	for line := range strings.Lines(report) {
		line = text.TrimEOL(line)
		if name, ok := strings.CutPrefix(line, "  - "); ok && inList {
			prose.processed = append(prose.processed, name)
		} else if advice := biomeAdvice().FindStringSubmatch(line); advice != nil {
			inList = advice[1] == "Files processed:"
			prose.listsFiles = prose.listsFiles || inList
			prose.addAdvice(heading, advice[1])
		} else if strings.HasSuffix(line, "━") && !strings.HasPrefix(line, "  ") {
			heading = prose.addHeading(line)
		}
	}
	return prose
}

// addHeading returns the key in fixes for the diagnostic that line begins, or "".
func (prose *biomeProse) addHeading(line string) string {
	match := biomeHeading().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	file, at, category := match[1], match[2], match[3]
	if at == "" {
		prose.skipped[category] = append(prose.skipped[category], file)
	}
	return file + at + " " + category
}

// addAdvice notes a fix's label. Where one heading has several, they count as safe only if all are.
func (prose *biomeProse) addAdvice(heading, advice string) {
	kind, title, _ := strings.Cut(advice, " fix: ")
	if heading == "" || kind != "Safe" && kind != "Unsafe" {
		return
	}
	label, ok := prose.fixes[heading]
	if !ok {
		label = biomeFixLabel{title: strings.TrimSuffix(text.OneLine(title), "."), isSafe: true}
	}
	label.isSafe = label.isSafe && kind == "Safe"
	prose.fixes[heading] = label
}
