package anchors

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Words alone often find the neighbour of the right anchor: the helper that a request names, the
// function that reads a constant, or the handler in which a symptom shows. The steps here
// follow calls and uses from the best candidates, and give bonuses.

// shortlistSize is how many of the best candidates are compared with each other.
const shortlistSize = 60

// leadPoints is by how much a candidate leads the one that it is put before.
const leadPoints = 0.5

// A bonus is points that a candidate has from its relation to another.
type bonus struct {
	points float64
	reason string
}

func (r *ranking) award(c *candidate, points float64, reason string) {
	c.bonuses = append(c.bonuses, bonus{points, reason})
	r.score(c, nil)
}

// promote puts c before other, unless it is there already.
func (r *ranking) promote(c, other *candidate, reason string) {
	if c != other && c.score <= other.score {
		r.award(c, other.score-c.score+leadPoints, reason)
	}
}

// rewardCallees gives each function a share of its best caller's relevance. A request often
// names the public function when the fault lies in its helper.
func (r *ranking) rewardCallees(shortlist []*candidate) {
	for _, c := range shortlist {
		if c.Kind != Function || r.isWrongRenderer(c) {
			continue
		}
		var best *candidate
		for _, caller := range shortlist {
			isBetter := best == nil || caller.relevance > best.relevance
			if isBetter && r.isProductCode(caller) && caller.calls(c.entry) {
				best = caller
			}
		}
		if best != nil {
			r.award(c, callerGain*best.relevance, fmt.Sprintf("%s calls it, and fits the request too", best.label()))
		}
	}
}

// rewardTextSources gives a handler a share of the relevance of a renderer that it calls and that fits the request
// better. The words of "the login error message" are in the name of render_login_error, but the message is in its caller.
func (r *ranking) rewardTextSources(shortlist []*candidate) {
	for _, c := range shortlist {
		passesTextTo := func(other *candidate) bool {
			return other.relevance > c.relevance && r.isWrongRenderer(other) && c.calls(other.entry)
		}
		if i := slices.IndexFunc(shortlist, passesTextTo); i >= 0 && c.isHandler() {
			r.award(c, callerGain*shortlist[i].relevance, fmt.Sprintf("it says what %s shows", shortlist[i].label()))
		}
	}
}

// followIntent promotes the candidate that the kind of request points to. The candidates are sorted best first.
func (r *ranking) followIntent() {
	if len(r.candidates) == 0 || r.candidates[0].doc.content != code {
		return
	}
	leader := r.candidates[0]
	intent := r.query.intent
	place := r.findPlace()
	switch {
	case intent&reportsSymptom != 0:
		r.preferCause(cmp.Or(place, leader))
	case intent&changesValue != 0:
		r.preferDefinition(leader)
	case intent&addsStep != 0 && place != nil:
		r.preferPlace(place)
	case intent&statesRule != 0:
		r.preferValidator(leader)
	}
}

// isProductCode reports whether c is code that the request may be about, and no test, example or generated file.
func (r *ranking) isProductCode(c *candidate) bool {
	return c.doc.content == code && !c.doc.generated && !r.isAuxiliary(c)
}

// calleesOf returns the functions on the shortlist that c calls, best first. It returns none unless c is
// a handler, whose own code seldom does more than pass a request on.
func (r *ranking) calleesOf(c *candidate) []*candidate {
	if !c.isHandler() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(atMost(shortlistSize, r.candidates)), func(callee *candidate) bool {
		return callee.Kind != Function || !c.calls(callee.entry) || !r.isProductCode(callee) || r.isWrongRenderer(callee)
	})
}

// preferValidator puts the validator that a handler calls before the handler.
func (r *ranking) preferValidator(handler *candidate) {
	callees := r.calleesOf(handler)
	if i := slices.IndexFunc(callees, r.isValidator); i >= 0 {
		r.promote(callees[i], handler, fmt.Sprintf("the request states a rule, and %s leaves its checks to it", handler.label()))
	}
}

// preferCause puts the likeliest cause of a symptom first, unless something other than a handler leads already.
// handler is where the symptom shows.
func (r *ranking) preferCause(handler *candidate) {
	var cause *candidate
	most := 0.0
	for _, c := range r.calleesOf(handler) {
		if evidence := r.evidence(c); evidence > most {
			cause, most = c, evidence
		}
	}
	if leader := r.candidates[0]; cause != nil && leader.isHandler() {
		r.promote(cause, leader, fmt.Sprintf("the request reports a symptom, whose cause is more often in what %s calls", handler.label()))
	}
}

// evidence weighs the words of a symptom that are in c's own text. Those that say where it shows count for little.
func (r *ranking) evidence(c *candidate) (sum float64) {
	const locationShare = 0.2
	for _, m := range c.matches {
		switch w := &r.query.words[m.word]; {
		case w.weight <= commonWordWeight || m.posting.counts == [fieldCount]uint8{}:
		case w.isLocation:
			sum += locationShare * r.idf[m.word] * m.strength
		default:
			sum += r.idf[m.word] * m.strength
		}
	}
	return sum
}

// isHandler reports whether c is named as handle_login is, lies in a file such as routes.py, or has a route.
func (c *candidate) isHandler() bool {
	return c.Kind == Function && (c.nameRoles&handles != 0 || c.doc.pathRoles&holdsHandlers != 0 || c.hasRoute)
}

// preferDefinition puts the anchor that defines the value which the request means before the leader.
func (r *ranking) preferDefinition(leader *candidate) {
	var definer *candidate
	var name string
	best := 0.0
	for _, c := range r.candidates {
		for _, k := range c.constants {
			if fit := r.constantFit(k, c, leader); fit > best && r.isProductCode(c) {
				definer, name, best = c, k.name, fit
			}
		}
	}
	if definer != nil {
		r.promote(definer, leader, fmt.Sprintf("the request changes a value, and it defines %s", name))
	}
}

// constantFit says how well a constant fits a request for another value. It is 0 unless the request has two
// words and half of the constant's name. For a number, one word will do if it is the whole name, or if the leader reads it.
func (r *ranking) constantFit(k constant, definer, leader *candidate) float64 {
	inCapitals := k.name == strings.ToUpper(k.name)
	shared := 0
	for _, t := range k.terms {
		if r.termWeights[t] > commonWordWeight {
			shared++
		}
	}
	if shared == 0 || !k.isNumber && !inCapitals {
		return 0
	}
	// Far from the leader, a name such as maxAge is more likely some other thing of that name.
	isRead := leader.uses(k.name) && (inCapitals || path.Dir(definer.doc.path) == path.Dir(leader.doc.path))
	switch {
	case k.isNumber && isRead:
		return r.coverage(k.terms) + float64(shared)/2
	case k.isNumber && inCapitals && shared == len(k.terms), shared >= 2 && 2*shared >= len(k.terms):
		return r.coverage(k.terms) + float64(shared-1)/2
	}
	return 0
}

// findPlace returns the function that the request names as the place of the change, or nil.
// It is the best of those whose names have nearly the most of the words that say where. One with a route comes first.
func (r *ranking) findPlace() *candidate {
	const nearly = 0.7
	places := slices.DeleteFunc(slices.Clone(atMost(shortlistSize, r.candidates)), func(c *candidate) bool {
		return c.Kind == File || c.Kind == Class || c.Wrapper || !r.isProductCode(c) || r.isWrongRenderer(c) || r.placeShare(c) < minPlaceShare
	})
	most := 0.0
	for _, c := range places {
		most = max(most, r.placeShare(c))
	}
	places = slices.DeleteFunc(places, func(c *candidate) bool { return r.placeShare(c) < nearly*most })
	if len(places) == 0 {
		return nil
	}
	if i := slices.IndexFunc(places, r.isSurePlace); i >= 0 {
		return places[i]
	}
	return places[0]
}

// isSurePlace reports whether a place has a route, and the request is not about looks. A page, a template
// and a model's method may all be named for the sign-up, but the function with the route is where it happens.
func (r *ranking) isSurePlace(c *candidate) bool { return c.hasRoute && !r.query.isAboutLooks() }

// minPlaceShare is how much of the words that say where must be in the name of a place.
const minPlaceShare = 0.5

// placeShare returns the share of the request's words that say where which c has in its own name.
func (r *ranking) placeShare(c *candidate) (share float64) {
	for _, m := range c.matches {
		if r.query.words[m.word].isLocation && m.posting.names&inName != 0 {
			share += r.worth(m) / r.locationIDF
		}
	}
	return share
}

// preferPlace puts the place before a helper that is named for the new step, unless it calls that already.
// A sure place goes before any leader that it does not call.
func (r *ranking) preferPlace(place *candidate) {
	if leader := r.candidates[0]; r.isSurePlace(place) && !place.calls(leader.entry) {
		r.promote(place, leader, "the request adds a step, and this is the route that it names")
		return
	}
	namesStep := func(m match) bool {
		return !r.query.words[m.word].isLocation && m.posting.names&(inName|inConstant) != 0
	}
	for _, helper := range r.candidates[:slices.Index(r.candidates, place)] {
		if slices.ContainsFunc(helper.matches, namesStep) && r.placeShare(helper) < minPlaceShare && !place.calls(helper.entry) {
			r.promote(place, helper, fmt.Sprintf("the request adds a step here, and it does not yet call %s", helper.label()))
			return
		}
	}
}
