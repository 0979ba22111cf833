package overview

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A View is the workspace's findings at one moment.
type View struct {
	// Files are those that have findings, in no particular order.
	Files []*File
	// Scanning says that some files have yet to be looked at.
	Scanning bool
	// Notices say why findings may be missing.
	Notices []string
}

// A Row is an item with its file.
type Row struct {
	File *File
	Item
}

// A Grouping says what rows are grouped by. The zero value does not group them.
type Grouping string

// The groupings.
const (
	ByFile Grouping = "file"
	ByRule Grouping = "rule"
)

// Key returns that of the group which a row is in.
func (by Grouping) Key(row Row) string {
	if by == ByRule {
		return row.Findings[0].Traits().Rule
	}
	return row.File.Root.Dir() + "/" + row.File.Path
}

// rows yields the items that are not on the skiplist. By rule, a pack comes apart into its findings.
func (v View) rows(by Grouping) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, file := range v.Files {
			for _, item := range file.Items {
				if !item.isSkipped() && !yieldRows(Row{file, item}, by, yield) {
					return
				}
			}
		}
	}
}

func yieldRows(row Row, by Grouping, yield func(Row) bool) bool {
	if by != ByRule {
		return yield(row)
	}
	for i := range row.Findings {
		if !yield(Row{row.File, Item{Findings: row.Findings[i : i+1]}}) {
			return false
		}
	}
	return true
}

// CountFindings counts the findings that are not on the skiplist.
func (v View) CountFindings() (count int) {
	for row := range v.rows("") {
		count += len(row.Findings)
	}
	return count
}

// Best returns the rows with the highest R*, up to a limit, and counts the rest. With a grouping, it takes those of one group.
func (v View) Best(by Grouping, key string, limit int) (best []Row, more int) {
	if by == ByFile {
		v.Files = slices.DeleteFunc(slices.Clone(v.Files), func(file *File) bool { return by.Key(Row{File: file}) != key })
	}
	total := 0
	// It is cut back whenever it has doubled, so that a huge list need not be sorted whole.
	var worstKept *Row
	cutBack := func() {
		slices.SortFunc(best, compareRows)
		best = best[:min(len(best), limit)]
	}
	for row := range v.rows(by) {
		if by == ByRule && by.Key(row) != key {
			continue
		}
		total++
		if worstKept != nil && compareRows(row, *worstKept) > 0 {
			continue
		}
		best = append(best, row)
		if len(best)/2 >= limit {
			cutBack()
			worstKept = new(best[limit-1])
		}
	}
	cutBack()
	return best, total - len(best)
}

// compareRows puts the higher R* first, and equal ones in the order of the code.
func compareRows(a, b Row) int {
	if byScore := cmp.Compare(b.RStar(), a.RStar()); byScore != 0 {
		return byScore
	}
	first, second := &a.Findings[0], &b.Findings[0]
	return cmp.Or(
		strings.Compare(a.File.Path, b.File.Path),
		strings.Compare(a.File.Root.Dir(), b.File.Root.Dir()),
		cmp.Compare(first.Start.Line, second.Start.Line),
		cmp.Compare(first.Start.Column, second.Start.Column),
		strings.Compare(first.ID, second.ID),
	)
}

// A Group is the rows of one file or rule.
type Group struct {
	// Key names it, for [View.Best].
	Key string
	// File is that of one of its rows.
	File *File
	// Findings counts them, in packs too.
	Findings int
	// RStar is that of its best row.
	RStar float64
}

// Groups returns all groups, that of the best row first.
func (v View) Groups(by Grouping) (groups []Group) {
	index := map[string]int{}
	for row := range v.rows(by) {
		key := by.Key(row)
		i, isKnown := index[key]
		if !isKnown {
			i = len(groups)
			index[key] = i
			groups = append(groups, Group{Key: key, File: row.File})
		}
		groups[i].Findings += len(row.Findings)
		groups[i].RStar = max(groups[i].RStar, row.RStar())
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(cmp.Compare(b.RStar, a.RStar), strings.Compare(a.Key, b.Key)) })
	return groups
}

// BestFiles returns the files, that with the best item first.
func (v View) BestFiles() []*File {
	return slices.SortedFunc(slices.Values(v.Files), func(a, b *File) int {
		return cmp.Or(cmp.Compare(b.best, a.best), strings.Compare(a.Path, b.Path))
	})
}
