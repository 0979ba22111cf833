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
	hasPlans := func(op Operation) bool { return len(PlansOf(v, Request{Do: op, OnSave: sel.Automatic})) > 0 }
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

// PlansOf returns the plans with which an operation on the whole document would begin.
func PlansOf(v *session.View, req Request) []*packs.Plan {
	if v.File == nil || v.File.Protected() {
		return nil
	}
	return chooserFor(req, v)(fileFor(req, v).Packs())
}

// chooserFor returns what picks the plans of a request. A save leaves out the fixes that the user has undone.
func chooserFor(req Request, v *session.View) fix.Chooser {
	if req.OnSave {
		return chooserOf(req.Do, v.File).Except(v.UndoneFixes())
	}
	return chooserOf(req.Do, v.File)
}

// fileFor returns the document with the findings that an operation on all of it may fix. As with
// the command line's apply, those are the new ones. Imports are organized whole if the user asks for that, and a review has all.
func fileFor(req Request, v *session.View) *scan.File {
	if req.Do == DoFixOffered || req.Do == DoOrganizeImports && !req.OnSave {
		return v.File
	}
	return v.File.OnlyNew()
}

// chooserOf returns what picks the plans of an operation on a whole file.
func chooserOf(op Operation, file *scan.File) fix.Chooser {
	switch op {
	case DoFixSafe:
		return fix.Safe
	case DoFixOffered:
		return fix.Offered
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
	fixes, err := fix.File(ctx, fileFor(req, v), chooserFor(req, v))
	if err != nil {
		return nil, err
	}
	p, err := proposeFixes(v.Overlay(), fixes)
	if err != nil || req.Do == DoFixOffered {
		return p, err
	}
	// What was left out is only logged, since it would be the same at every save.
	if len(fixes.Notices) > 0 {
		s.Log().Warn("left out some fixes", zap.Strings("because", fixes.Notices))
	}
	p.Notices = nil
	if guarded := guardedRules(fixes.Plans); req.Do == DoFixAll && len(guarded) > 0 {
		p.Notices = []string{"fixed " + strings.Join(guarded, ", ") + " in " + v.Document.Name() + " (guarded: behaviour changes)."}
	}
	// A new finding comes with this edit only, so it is worth a message.
	p.Notices = append(p.Notices, fixes.NewFindings...)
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
