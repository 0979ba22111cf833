package action

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// maxPinOffers bounds the places in a menu. Nobody could choose among more by their line numbers.
const maxPinOffers = 200

// pinOffers offers, best first, to send a hunk to each place that it may mean.
// Only a hunk that is ambiguous, or aimed at a whole file, has such offers.
func pinOffers(ctx context.Context, v *session.View, sel Selection) (offers []Offer) {
	// A pin answers a diagnostic, but belongs with the anchor actions for a client that asks only for those.
	kind := QuickFix
	if !sel.wants(kind) {
		kind = Rewrite
	}
	if !sel.wants(kind) {
		return nil
	}
	firstLine, lastLine := sel.lines(v)
	for _, h := range patchdoc.Hunks(ctx, v) {
		if h.LastLine-1 < firstLine || lastLine < h.FirstLine-1 || len(offers) >= maxPinOffers {
			continue
		}
		pins := h.Pins()
		for _, pin := range pins[:min(len(pins), maxPinOffers)] {
			offers = append(offers, Offer{
				Title:   pinTitle(h, pin, pins),
				Kind:    kind,
				Hunk:    &h,
				Request: Request{Do: DoPin, ID: h.ID(), Line: h.FirstLine, Pin: &pin},
			})
		}
	}
	return offers
}

// pinTitle tells one of a hunk's pins from all the others.
func pinTitle(h patchdoc.Hunk, pin app.Pin, all []app.Pin) string {
	what := "this hunk"
	if h.NthOnLine > 0 {
		what = fmt.Sprintf("block %d of this line", h.NthOnLine+1)
	}
	title := "Pin " + what + " to " + anchorLabel(pin.Scope, h.Result.File, pin.Line)
	// The count of a compact block can be read in two ways, so two of its places may begin on one line.
	if pin.Place != nil && slices.ContainsFunc(all, func(other app.Pin) bool { return other.Line == pin.Line && other.Place != pin.Place }) {
		title += fmt.Sprintf("-%d", pin.Place.Line+pin.Place.Length-1)
	}
	return title
}

// buildPin finds its hunk again by its text. If there are two with that text, the line
// decides, but only while the document is unchanged.
func buildPin(ctx context.Context, v *session.View, req Request) (*session.Proposal, error) {
	unchanged := v.Document.Version == req.Version
	found := slices.DeleteFunc(patchdoc.Hunks(ctx, v), func(h patchdoc.Hunk) bool {
		return h.ID() != req.ID || unchanged && h.FirstLine != req.Line
	})
	if len(found) != 1 || req.Pin == nil {
		return nil, ErrStale
	}
	pinned, err := found[0].Pinned(*req.Pin)
	if err != nil {
		return nil, err
	}
	span := found[0].Patch.Span
	return proposeTexts(v, changeTo(v, v.Text()[:span.Start]+pinned+v.Text()[span.End:]))
}
