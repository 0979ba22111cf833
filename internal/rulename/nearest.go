package rulename

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// Nearest returns the one of ids that a mistyped name most likely means.
func Nearest(name string, ids []string) string {
	var spellings []string
	bySpelling := map[string]string{}
	for _, id := range ids {
		for _, spelling := range Spellings(id) {
			if bySpelling[spelling] == "" {
				spellings = append(spellings, spelling)
				bySpelling[spelling] = id
			}
		}
	}
	return bySpelling[text.Nearest(name, spellings)]
}

// Spellings returns what people may call a rule: for "TEAM-101-NO-SLEEP" that, "TEAM-101" and "NO-SLEEP".
func Spellings(id string) []string {
	parts := strings.SplitN(id, "-", 3)
	return []string{id, Code(id), parts[len(parts)-1]}
}

// Code returns the short name of a rule: "TEAM-101" for "TEAM-101-NO-SLEEP".
func Code(id string) string {
	parts := strings.SplitN(id, "-", 3)
	return strings.Join(parts[:min(2, len(parts))], "-")
}
