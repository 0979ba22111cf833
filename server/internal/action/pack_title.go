package action

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// packTitle says what a pack's plan changes, as in "Add timeout=10, add check=True (PY_HTTP_SAFETY)".
// It begins with the fix of the finding at the cursor, and counts those for which a menu has no room.
func packTitle(plan *packs.Plan, atCursor *packs.Entry) string {
	const room = 50 // in columns, which leaves the recipe's ID in sight in a terminal of 80
	var titles []string
	if slices.Contains(plan.Members, atCursor) {
		titles = append(titles, atCursor.Fix.Title)
	}
	counts := map[string]int{}
	for _, e := range plan.Members {
		if counts[e.Fix.Title] == 0 && (len(titles) == 0 || titles[0] != e.Fix.Title) {
			titles = append(titles, e.Fix.Title)
		}
		counts[e.Fix.Title]++
	}
	listed := ""
	left := len(plan.Members)
	for _, title := range titles {
		phrase := strings.TrimSuffix(text.OneLine(title), ".")
		if counts[title] > 1 {
			phrase += fmt.Sprintf(" in %d places", counts[title])
		}
		if listed != "" {
			phrase = ", " + uncapitalized(phrase)
		}
		if listed != "" && text.Columns(listed+phrase) > room {
			break
		}
		listed += phrase
		left -= counts[title]
	}
	if left > 0 {
		listed += fmt.Sprintf(", and %d more", left)
	}
	return listed + " (" + plan.Pack.Recipe.ID + ")"
}

// uncapitalized returns a title as it stands within a sentence. A first word such as "HTTP" is left alone.
func uncapitalized(title string) string {
	letters := []rune(title)
	if len(letters) > 1 && unicode.IsLower(letters[1]) {
		letters[0] = unicode.ToLower(letters[0])
	}
	return string(letters)
}
