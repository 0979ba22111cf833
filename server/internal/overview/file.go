package overview

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"unique"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A File is the packs and findings of one file. It is immutable, and holds no text and no edits.
type File struct {
	// Root is the project, and Path is relative to that.
	Root *session.Root
	Path string
	// Language names the file's language, by which the user may have switched it off.
	Language string
	// Policy is the one that governs it.
	Policy *policy.Policy
	// Items are in the order of their first findings.
	Items []Item
	// Version differs between any two analyses of the file.
	Version uint64

	// best is the highest R* of its items.
	best float64
}

// CountFindings counts the file's findings, those on the skiplist too.
func (f *File) CountFindings() (count int) {
	for _, item := range f.Items {
		count += len(item.Findings)
	}
	return count
}

// An Item is a pack that is proposed, or a finding that is in no such pack.
type Item struct {
	// Pack is nil for a single finding.
	Pack *Pack
	// Findings has the members of a pack, or the one finding.
	Findings []Finding
}

// A Pack is what an item has besides its findings.
type Pack struct {
	// ID is the pack's. Plan is that of its plan, or "" if there is nothing to apply.
	ID, Plan string
	// Recipe is the ID of the recipe that formed it.
	Recipe string
	// Scope names its function or class, and is empty for a whole file.
	Scope string
	packs.Verdict
}

// A Finding is small, since there may be half a million.
type Finding struct {
	// ID is the finding's, and stands for its plan too.
	ID string
	// Start and End are in the client's encoding.
	Start, End Position
	scope      unique.Handle[string]
	traits     unique.Handle[Traits]
}

// A Position counts from 0.
type Position struct{ Line, Column uint32 }

// Traits are the parts of a finding that many have in common. Each value is kept only once.
type Traits struct {
	// Rule, Message, Source, URL and Severity are those of [analysis.Finding].
	Rule, Message, Source, URL string
	Severity                   analysis.Severity
	// Verdict is the one that counts for the finding, which may be its pack's.
	packs.Verdict
	// Fixable says that it has a fix that may be applied.
	Fixable bool
	// Skipped says that it, or its pack, is on the skiplist.
	Skipped bool
}

// Scope names the function or class around the finding, or is empty.
func (f *Finding) Scope() string { return f.scope.Value() }

// Traits returns the rest of what is known about the finding.
func (f *Finding) Traits() Traits { return f.traits.Value() }

// RStar returns the item's score.
func (item Item) RStar() float64 {
	if item.Pack != nil {
		return item.Pack.RStar
	}
	return item.Findings[0].Traits().RStar
}

// isSkipped reports whether the item is on the skiplist. A skipped pack is not proposed, so each of its members is an item.
func (item Item) isSkipped() bool { return item.Pack == nil && item.Findings[0].Traits().Skipped }

var lastVersion atomic.Uint64

// newFile returns what the list keeps of an analysis, or nil if that has no findings.
func newFile(root *session.Root, analysed *scan.File, encoding text.Encoding) *File {
	if analysed == nil || len(analysed.Findings) == 0 {
		return nil
	}
	file := &File{Root: root, Path: analysed.Path, Language: analysed.Language.Name, Policy: analysed.Policy, Version: lastVersion.Add(1)}
	canEdit := !analysed.Protected()
	positionOf := positionsIn(analysed.Text, encoding)
	itemOf := map[*packs.Pack]int{}
	entries := analysed.Packs().Entries
	for i := range entries {
		e := &entries[i]
		finding := Finding{
			ID:     strings.Clone(e.ID), // it may be a part of the whole cache
			Start:  positionOf(e.Start),
			End:    positionOf(e.End),
			scope:  unique.Make(syntax.WithoutRepeatNumbers(cmp.Or(e.Function, e.Class))),
			traits: unique.Make(traitsOf(e, canEdit)),
		}
		file.best = max(file.best, e.Outcome().RStar)
		if !action.IsProposed(e.Pack) {
			file.Items = append(file.Items, Item{Findings: []Finding{finding}})
			continue
		}
		n, hasItem := itemOf[e.Pack]
		if !hasItem {
			n = len(file.Items)
			itemOf[e.Pack] = n
			file.Items = append(file.Items, Item{Pack: newPack(e.Pack, file.Path, canEdit), Findings: make([]Finding, 0, len(e.Pack.Members))})
		}
		file.Items[n].Findings = append(file.Items[n].Findings, finding)
	}
	file.Items = slices.Clone(file.Items) // without the room to grow
	return file
}

// positionsIn returns what converts offsets in a file's text to the positions that an editor has once it has taken the BOM off.
func positionsIn(src string, encoding text.Encoding) func(offset int) Position {
	bare := strings.TrimPrefix(src, text.BOM)
	cursor := text.NewMapper(bare).Cursor(encoding)
	return func(offset int) Position {
		line, column := cursor.Position(max(0, offset-(len(src)-len(bare))))
		return Position{Line: uint32(line), Column: uint32(column)}
	}
}

func traitsOf(e *packs.Entry, canEdit bool) Traits {
	return Traits{
		Rule: e.Rule, Message: e.Message, Source: e.Source, URL: e.URL, Severity: e.Severity,
		Verdict: e.Outcome(),
		Fixable: e.Fixable() && canEdit,
		Skipped: e.Alone.By == packs.BySkiplist || e.Pack != nil && e.Pack.By == packs.BySkiplist,
	}
}

func newPack(pack *packs.Pack, path string, canEdit bool) *Pack {
	scope := strings.TrimPrefix(strings.TrimPrefix(pack.Context, path), "::")
	kept := &Pack{ID: pack.ID, Recipe: pack.Recipe.ID, Scope: strings.Clone(syntax.WithoutRepeatNumbers(scope)), Verdict: pack.Verdict}
	if pack.Plan != nil && canEdit {
		kept.Plan = pack.Plan.ID
	}
	return kept
}
