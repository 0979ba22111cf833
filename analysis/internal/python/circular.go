package python

// reordersOwnImports reports whether sorting changes the order in which the project's own modules are loaded.
// They may import each other in a circle, which works in one order only.
func reordersOwnImports(sorted []blockEntry) bool {
	previous := -1
	for _, e := range sorted {
		if e.section != firstParty && e.section != localFolder {
			continue
		}
		if e.lines.Start < previous {
			return true
		}
		previous = e.lines.Start
	}
	return false
}
