package anchors

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The weights of a word's match, as multiples of the word's rarity.
const (
	nameWeight     = 0.55
	constantWeight = 0.4
	ownerWeight    = 0.5
	fileNameWeight = 0.5
	folderWeight   = 0.3
	callerWeight   = 0.25
	// placeFactor multiplies the above for a word that says where the change goes.
	placeFactor = 1.5
	// These are for a word in the rest of the file, which the anchor lacks or has too.
	lackingWeight = 0.4
	sharedWeight  = 0.1
	pairWeight    = 0.3
)

// BM25's parameters, and what one occurrence counts for in each kind of text.
const (
	saturation     = 0.8
	fileSaturation = 1.0
	lengthDamping  = 0.5
	unseenAnchors  = 10.0
	stringCount    = 1.2
	commentCount   = 0.7
	// overviewCount is for the comments of a class or a file, which touch on all that it holds.
	overviewCount = 0.3
)

// Points that do not depend on rarity.
const (
	wrapperPenalty  = 5.0
	vaguePenalty    = 1.0
	classPenalty    = 1.5
	verbPoints      = 1.0
	wholeNamePoints = 2.0
	mentionPoints   = 10.0
	holderPoints    = 5.0
	sizePoints      = 0.8 // for each factor of e
)

// The shares of its points that an anchor gains or loses. Long requests earn many
// points, and a fixed number would be lost among them.
const (
	sizeGain      = 0.03 // for each factor of e
	classLoss     = 0.15
	wrongVerbLoss = 0.35
	sidelineLoss  = 0.4
)

// A tally adds up points, and keeps the reasons for them if they are wanted.
type tally struct {
	// hundredths are whole, so that a score is exactly the sum of its rationale.
	hundredths int
	rationale  *[]string
}

func (t *tally) add(points float64, reason func() string) {
	n := int(math.Round(points * 100))
	t.hundredths += n
	if t.rationale != nil && n != 0 {
		*t.rationale = append(*t.rationale, fmt.Sprintf("%+.2f %s", float64(n)/100, reason()))
	}
}

func (t *tally) total() float64 { return float64(t.hundredths) / 100 }

// gains returns the points of which a share can be taken.
func (t *tally) gains() float64 { return max(0, t.total()) }

func because(reason string) func() string { return func() string { return reason } }

func (r *ranking) score(c *candidate, rationale *[]string) float64 {
	t := &tally{rationale: rationale}
	r.scoreWords(t, c)
	r.scoreFile(t, c)
	r.scoreName(t, c)
	r.scoreMentions(t, c)
	r.scoreVerb(t, c)
	r.scoreSideline(t, c)
	r.scoreShape(t, c)
	return t.total()
}

func (r *ranking) scoreWords(t *tally, c *candidate) {
	for _, m := range c.matches {
		t.add(r.rarity[m.concept]*m.strength, func() string { return r.describe(m) })
	}
	r.scorePairs(t, c)
}

// strength weighs one hit: BM25 for the anchor's own text, plus the best of its labels.
func (r *ranking) strength(h *hit, place bool) float64 {
	e := &h.doc.entries[h.entry]
	comment := commentCount
	if e.holdsScopes || e.Wrapper {
		comment = overviewCount
	}
	count := float64(h.counts[inCode]) + stringCount*float64(h.counts[inString]) + comment*float64(h.counts[inComment])
	relativeLength := float64(e.length) / r.meanLength
	inText := count * (saturation + 1) / (count + saturation*(1-lengthDamping+lengthDamping*relativeLength))

	own := max(h.weigh(inName, nameWeight), h.weigh(inConstant, constantWeight), h.weigh(inCaller, callerWeight))
	around := max(h.weigh(inOwner, ownerWeight), h.weigh(inFileName, fileNameWeight), h.weigh(inFolder, folderWeight))
	if place {
		return inText + placeFactor*(own+around)
	}
	return inText + own + around
}

func (h *hit) weigh(l label, weight float64) float64 {
	if h.labels&l == 0 {
		return 0
	}
	return weight
}

// scorePairs rewards words that are neighbours in both the request and the anchor,
// which also finds quoted messages and whole identifiers.
func (r *ranking) scorePairs(t *tally, c *candidate) {
	for i := 1; i < len(c.matches); i++ {
		a, b := c.matches[i-1], c.matches[i]
		if b.concept != a.concept+1 {
			continue
		}
		if _, found := slices.BinarySearch(c.pairs, hashPair(a.term, b.term)); found {
			points := pairWeight * 2 * min(r.rarity[a.concept]*a.weight, r.rarity[b.concept]*b.weight)
			t.add(points, func() string {
				return fmt.Sprintf("%q and %q stand side by side in it", r.concepts[a.concept].word, r.concepts[b.concept].word)
			})
		}
	}
}

// scoreFile counts the request's words in the file's other anchors: a change tends to go
// in the file that is about its subject, even where the anchor itself lacks a word.
func (r *ranking) scoreFile(t *tally, c *candidate) {
	points, own := 0.0, c.matches
	var found []string
	for i, elsewhere := range c.file.total {
		weight := lackingWeight
		if len(own) > 0 && own[0].concept == i {
			elsewhere, weight, own = elsewhere-own[0].strength, sharedWeight, own[1:]
		}
		if elsewhere > 0 {
			points += weight * r.rarity[i] * elsewhere / (elsewhere + fileSaturation)
			if t.rationale != nil {
				found = append(found, fmt.Sprintf("%q", r.concepts[i].word))
			}
		}
	}
	t.add(points, func() string { return "elsewhere in its file: " + strings.Join(found, ", ") })
}

// scoreName rewards a name that the request spells out, and faults one that says nothing.
func (r *ranking) scoreName(t *tally, c *candidate) {
	best, reason := r.coverage(c.name), "the request covers its name"
	for _, constant := range c.constants {
		if covered := r.coverage(constant); covered > best && len(constant) > 1 {
			best, reason = covered, "the request covers the name of a value that it defines"
		}
	}
	t.add(wholeNamePoints*best*best, because(reason))
	if !slices.ContainsFunc(c.name, func(word term) bool { return r.thesaurus.roles[word]&vague == 0 || r.meanings[word] == sameWord }) {
		t.add(-vaguePenalty, because("its name says nothing"))
	}
}

// coverage returns the share of a name that the request has. One word is too easily had.
func (r *ranking) coverage(name []term) float64 {
	sum := 0.0
	for _, word := range name {
		sum += r.meanings[word]
	}
	return sum / float64(max(2, len(name)))
}

func (r *ranking) scoreVerb(t *tally, c *candidate) {
	const verbs = creates | changes | deletes | shows | handles
	i := slices.IndexFunc(c.name, func(word term) bool { return r.thesaurus.roles[word]&verbs != 0 })
	if i < 0 {
		return
	}
	does := r.thesaurus.roles[c.name[i]] & verbs
	switch aboutLooks := r.roles&(shows|visual) != 0; {
	case does == handles && !aboutLooks:
		t.add(verbPoints, because("its verb fits: it handles, and the request is about behaviour"))
	case does == shows && aboutLooks:
		t.add(verbPoints, because("its verb fits: it shows, and the request is about looks"))
	case does&r.verb != 0:
		t.add(verbPoints, func() string { return "its verb fits: it " + does.String() + ", as the request does" })
	case does == shows:
		t.add(-wrongVerbLoss*t.gains(), func() string { return "its verb does not fit: it shows, and the request " + r.verb.String() })
	}
}

func (r *ranking) scoreSideline(t *tally, c *candidate) {
	asked := func(mark term) bool { return r.meanings[mark] >= otherForm || mark == "spec" && r.meanings["test"] > 0 }
	// A mark that every file has says nothing: the whole project lies in examples/.
	telling := func(mark term) bool { return r.sidelined[mark] < len(r.files) }
	if slices.ContainsFunc(c.doc.sidelines, telling) && !slices.ContainsFunc(c.doc.sidelines, asked) {
		t.add(-sidelineLoss*t.gains(), because("it is a test, an example or the like, and the request asks for none"))
	} else if c.doc.generated {
		t.add(-sidelineLoss*t.gains(), because("its file is generated"))
	}
}

// scoreShape adds what is known of an anchor before any request: changes fall where the code is.
func (r *ranking) scoreShape(t *tally, c *candidate) {
	const largest = 400 // words; past this, size is a table or generated
	t.add((sizePoints+sizeGain*t.gains())*math.Log1p(float64(min(c.codeLength, largest))/10), because("size: more code is changed more often"))
	if c.holdsScopes {
		t.add(-classPenalty-classLoss*t.gains(), because("it is a class or type, and most changes go in functions"))
	}
	if c.Wrapper {
		t.add(-wrapperPenalty, because("wrapper: it covers the whole file, so it loses 5 points"))
	}
}
