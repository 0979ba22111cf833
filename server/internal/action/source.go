package action

import (
	"context"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/session"
)

// sourceOffers offers the actions on the whole document, one of each kind at most.
// A client that runs several on save would apply them all to the same old text.
func sourceOffers(v *session.View, sel Selection) (offers []Offer) {
	if v.File == nil || v.File.Protected() {
		return nil
	}
	hasPlans := func(op Operation) bool {
		return len(chooserOf(op, v.File)(fileFor(Request{Do: op, OnSave: sel.Automatic}, v).Packs())) > 0
	}
	// LSP keeps source.fixAll for safe fixes, and users switch it on for all their servers at once.
	// The safe action has fixpack's kind too, so that a setting which excludes that kind still does.
	switch {
	case sel.wantsExactly(FixAll) && hasPlans(DoFixAll):
		offers = append(offers, Offer{Title: "Fix all that is decided AUTO", Kind: FixAll, Request: Request{Do: DoFixAll}})
	case sel.wants(FixAll) && hasPlans(DoFixSafe):
		offers = append(offers, Offer{Title: "Fix all that is safe and decided AUTO", Kind: FixAll, Request: Request{Do: DoFixSafe}})
	}
	if sel.wants(OrganizeImports) && hasPlans(DoOrganizeImports) {
		offers = append(offers, Offer{Title: "Organize imports", Kind: OrganizeImports, Request: Request{Do: DoOrganizeImports}})
	}
	return offers
}

// fileFor returns the document with the findings that an operation on all of it may fix. As with
// the command line's apply, those are the new ones. Only imports are organized whole, if the user asks for that.
func fileFor(req Request, v *session.View) *scan.File {
	if req.Do == DoOrganizeImports && !req.OnSave {
		return v.File
	}
	return v.File.OnlyNew()
}

// chooserOf returns what picks the plans of an operation on a whole file.
func chooserOf(op Operation, file *scan.File) fix.Chooser {
	switch op {
	case DoFixSafe:
		return fix.Safe
	case DoOrganizeImports:
		var rules []string
		for _, rule := range file.Policy.Rules {
			if rule.OrganizesImports {
				rules = append(rules, rule.ID)
			}
		}
		for _, tool := range catalog.Tools() {
			rules = append(rules, tool.OrganizesImports...)
		}
		return fix.OfRules(rules...)
	}
	return fix.Decided(packs.Auto)
}

func buildSourceAction(ctx context.Context, s *session.Session, v *session.View, req Request) (*session.Proposal, error) {
	if v.File == nil {
		return proposeTexts(v)
	}
	fixes, err := fix.File(ctx, fileFor(req, v), chooserOf(req.Do, v.File))
	if err != nil {
		return nil, err
	}
	// What was left out is only logged, since it would be the same at every save.
	if len(fixes.Notices) > 0 {
		s.Log().Warn("left out some fixes", zap.Strings("because", fixes.Notices))
	}
	p, err := proposeFixes(v.Overlay(), fixes)
	if err != nil {
		return nil, err
	}
	if guarded := guardedRules(fixes.Plans); req.Do == DoFixAll && len(guarded) > 0 {
		p.Notice = "fixed " + strings.Join(guarded, ", ") + " in " + v.Document.Name() + " (guarded: behaviour changes)."
	}
	// A new finding comes with this edit only, so it is worth a message.
	p.Notice = strings.TrimSpace(p.Notice + "\n" + excerptOf(fixes.NewFindings))
	return p, nil
}

// guardedRules returns the rules whose fixes in plans change what the code does.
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
