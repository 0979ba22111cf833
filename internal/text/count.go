package text

import (
	"fmt"
	"strconv"
	"strings"
)

// Count returns n with a noun that takes a plain -s, as in "1 file" and "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// FirstFew lists up to shown names and counts the rest, as in "a, b and 3 more".
func FirstFew(names []string, shown int) string {
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
