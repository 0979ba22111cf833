package hook

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// settingsHashes returns, by path, a hash of the skiplist and of each uncommitted file that decides what is
// reported. The user may have such changes too. Only those that come after a blocked stop are surely the agent's.
func settingsHashes(ctx context.Context, p *project.Project) map[string]string {
	skiplist, _ := p.Root().Read(state.SkiplistFile) // there need be none
	hashes := map[string]string{state.SkiplistFile: state.Hash(skiplist)}
	// The review tells of whatever fails here.
	base, err := p.BaseOf(ctx, head)
	if err != nil {
		return hashes
	}
	changed, _ := base.Changed(ctx)
	changed = slices.DeleteFunc(changed, func(rel string) bool { return !scan.LooksLikeSettings(rel) })
	before, _ := base.Read(ctx, changed)
	a := app.New(p, nil)
	for _, rel := range changed {
		after, err := p.Root().Read(rel)
		c := patch.Change{Path: rel, Before: before[rel], After: after, Created: !base.Has(rel), Deleted: err != nil}
		if path.Base(rel) == ".gitignore" || a.ChangesSettings(c) {
			hashes[rel] = state.Hash(after)
		}
	}
	return hashes
}

// changedSettings returns a violation for each file of settings that is not as it was when the agent was first sent back.
func changedSettings(then, now map[string]string) (violations []packet.Violation) {
	if then == nil {
		return nil
	}
	for _, rel := range slices.Sorted(maps.Keys(now)) {
		if now[rel] != then[rel] {
			violations = append(violations, packet.Violation{
				ID: "silences-findings", Files: []string{rel},
				Details:      text.ShowPath(rel) + " decides what is reported, and it has changed since the agent was sent back.",
				Instructions: []string{"Undo that change, and fix the findings in the code."},
			})
		}
	}
	return violations
}
