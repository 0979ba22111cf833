package server

import (
	"context"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/packs"
)

const (
	doFixAll          = "fix-all"
	doFixSafe         = "fix-safe"
	doOrganizeImports = "organize-imports"

	importRule = "PY-I101-IMPORT-SORT"
)

// sourceOffers offers one action of each kind at most: a client that runs
// several on save applies them all to the same old text.
func sourceOffers(v *view, sel selection) (offers []offer) {
	if v.file == nil || v.file.Protected() {
		return nil
	}
	// LSP keeps source.fixAll for safe fixes, and users switch it on for all their servers at once.
	// The safe action has fixpack's kind too, so that a setting which excludes that kind still does.
	switch {
	case sel.names(kindFixAll) && len(v.file.Packs().Plans(packs.Auto)) > 0:
		offers = append(offers, offer{title: "Fix all that is decided AUTO", kind: kindFixAll, intent: &intent{Do: doFixAll}})
	case sel.wants(kindFixAll) && v.file.HasSafeFixes():
		offers = append(offers, offer{title: "Fix all that is safe and decided AUTO", kind: kindFixAll, intent: &intent{Do: doFixSafe}})
	}
	sortable := func(e packs.Entry) bool { return e.Rule == importRule && e.Fixable() }
	if sel.wants(kindOrganizeImports) && slices.ContainsFunc(v.file.Packs().Entries, sortable) {
		offers = append(offers, offer{title: "Organize imports", kind: kindOrganizeImports, intent: &intent{Do: doOrganizeImports}})
	}
	return offers
}

func (s *server) fixAll(ctx context.Context, v *view) (*proposal, error) {
	if v.file == nil {
		return v.desk().propose()
	}
	fixes, err := v.file.FixAll(ctx, packs.Auto)
	if err != nil {
		return nil, err
	}
	p, err := s.proposeFixes(v, fixes)
	if guarded := guardedRules(fixes.Plans); err == nil && len(guarded) > 0 {
		p.notice = "fixed " + strings.Join(guarded, ", ") + " in " + v.name() + " (guarded: behaviour changes)."
	}
	return p, err
}

func (s *server) fixSafe(ctx context.Context, v *view) (*proposal, error) {
	if v.file == nil {
		return v.desk().propose()
	}
	fixes, err := v.file.FixSafe(ctx)
	if err != nil {
		return nil, err
	}
	return s.proposeFixes(v, fixes)
}

func (s *server) organizeImports(ctx context.Context, v *view) (*proposal, error) {
	if v.file == nil {
		return v.desk().propose()
	}
	fixes, err := v.file.FixRule(ctx, importRule)
	if err != nil {
		return nil, err
	}
	return s.proposeFixes(v, fixes)
}

// proposeFixes only logs what was left out, since it would be the same at every save.
func (s *server) proposeFixes(v *view, fixes *pipeline.Fixes) (*proposal, error) {
	if len(fixes.Notices) > 0 {
		s.log.Warn("left out some fixes", zap.Strings("because", fixes.Notices))
	}
	return v.desk().proposeRun(fixes.Run(editorCommand))
}

func guardedRules(plans []*packs.Plan) (rules []string) {
	for _, plan := range plans {
		for _, e := range plan.Members {
			if e.Fix.Safety != analysis.Safe && !slices.Contains(rules, e.Rule) {
				rules = append(rules, e.Rule)
			}
		}
	}
	return rules
}
