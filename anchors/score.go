package anchors

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The weights were fitted together, as docs/anchors.md tells. Judge any change by `fixpack anchors bench --git`.

// The points for a word of the request, as multiples of its idf.
const (
	// textWeight multiplies BM25's term frequency in the anchor's own text.
	textWeight = 1.2
	// stringWeight is for a word in a string, since a request often quotes a message.
	stringWeight = 0.58
	// These are for a word in the name of a value which the anchor defines, and in that of its parent, file or folder.
	constantWeight = 2.5
	aroundWeight   = 1.1
	// locationWeight is added for a word that says where the change goes, if it is in any of those names.
	locationWeight = 1.2
	// prefixWeight is added for a word of a prefix such as "net/http:", if it is in the path.
	prefixWeight = 6.8
	// fileWeight is for a word that the whole file is about.
	fileWeight = 2.5
)

// Points that do not depend on idf.
const (
	// requestCoveredPoints and nameCoveredPoints are for having all of the request's words, and
	// for a name that the request has all of. A part earns a part.
	requestCoveredPoints = 15.4
	nameCoveredPoints    = 6.5
	// These are for a name that the request writes as code.
	namedPoints          = 7.2
	containerNamedPoints = 5.3
	usesNamedPoints      = 3.4
	// These multiply the logarithms of a function's lines and of its branches.
	linePoints   = 1.5
	branchPoints = 0.91
	// askedKindPoints is for a document or configuration when the request asks for one.
	askedKindPoints = 7.0
	wrapperPenalty  = 5.0
)

// The shares of its relevance that an anchor gains or loses. They are shares because a
// long request earns many points, among which a fixed number would make no difference.
const (
	callerGain    = 0.1
	validatorGain = 0.59
	rendererGain  = 0.2
	wrongVerbLoss = 0.45
	containerLoss = 0.29
	auxiliaryLoss = 0.62
	unaskedLoss   = 0.5
)

// BM25's usual parameters.
const (
	bm25K1 = 1.2
	bm25B  = 0.75
)

// strengthUnit is about the strength of a word that is once in an anchor and in its name.
const strengthUnit = 3.0

// commentCount is what a word in a comment counts for, where one in code counts 1.
const commentCount = 0.4

// A scorecard adds up the points of one anchor.
type scorecard struct {
	// hundredths is the sum in whole hundredths of a point, so that a score is exactly the sum of its rationale.
	hundredths int
	// rationale gets a line for each part of the score, unless it is nil.
	rationale *[]string
}

// add adds points. It calls reason only if a line of rationale is wanted.
func (s *scorecard) add(points float64, reason func() string) {
	n := int(math.Round(points * 100))
	s.hundredths += n
	if s.rationale != nil && n != 0 {
		*s.rationale = append(*s.rationale, fmt.Sprintf("%+.2f %s", float64(n)/100, reason()))
	}
}

func (s *scorecard) total() float64 { return float64(s.hundredths) / 100 }

func because(reason string) func() string { return func() string { return reason } }

// score sets c's relevance and its score, and appends the reasons to rationale unless that is nil.
func (r *ranking) score(c *candidate, rationale *[]string) {
	card := &scorecard{rationale: rationale}
	r.scoreRelevance(card, c)
	c.relevance = card.total()
	r.scoreKind(card, c)
	for _, b := range c.bonuses {
		card.add(b.points, because(b.reason))
	}
	c.score = card.total()
}

// scoreRelevance adds the points for what an anchor has in common with the request.
func (r *ranking) scoreRelevance(card *scorecard, c *candidate) {
	r.scoreWords(card, c)
	r.scoreFile(card, c)
	r.scoreCoverage(card, c)
	r.scoreMentions(card, c)
}

func (r *ranking) scoreWords(card *scorecard, c *candidate) {
	for _, m := range c.matches {
		card.add(r.idf[m.word]*m.strength, func() string { return r.describeMatch(c, m) })
	}
}

// strength weighs one posting of a word: its frequency in the anchor's own text, and the names that have it.
func (r *ranking) strength(e *entry, p posting, w *queryWord) float64 {
	count := float64(p.counts[inCode]) + float64(p.counts[inString]) + commentCount*float64(p.counts[inComment])
	relativeLength := float64(e.length) / r.meanLength
	strength := textWeight * count * (bm25K1 + 1) / (count + bm25K1*(1-bm25B+bm25B*relativeLength))
	if p.counts[inString] > 0 {
		strength += stringWeight
	}
	strength += p.weightIf(inConstant, constantWeight) + p.weightIf(inParent|inPath, aroundWeight)
	if w.isLocation {
		strength += p.weightIf(inName|inParent|inPath, locationWeight)
	}
	if w.isPrefix {
		strength += p.weightIf(inPath, prefixWeight)
	}
	return strength
}

// weightIf returns weight if the term is in one of those kinds of name, and otherwise 0.
func (p posting) weightIf(kinds nameKind, weight float64) float64 {
	if p.names&kinds == 0 {
		return 0
	}
	return weight
}

// scoreFile rewards the request's words anywhere in the file. A change tends to go in the file that
// is about its subject, even where the anchor itself lacks a word. A larger file needs more of them.
func (r *ranking) scoreFile(card *scorecard, c *candidate) {
	halfFull := strengthUnit * (1 + float64(len(c.doc.entries))/10)
	points := 0.0
	var found []string
	for word, strength := range c.file.totalStrength {
		points += fileWeight * r.idf[word] * strength / (strength + halfFull)
		if strength > 0 && card.rationale != nil {
			found = append(found, fmt.Sprintf("%q", r.query.words[word].text))
		}
	}
	card.add(points, func() string { return "its file has " + strings.Join(found, ", ") })
}

// scoreCoverage rewards an anchor for the share of the request that it has, and for the share of its name that the request has.
func (r *ranking) scoreCoverage(card *scorecard, c *candidate) {
	share := 0.0
	for _, m := range c.matches {
		share += r.worth(m) / r.totalIDF
	}
	card.add(requestCoveredPoints*share, func() string { return fmt.Sprintf("it has %.0f%% of the request", 100*share) })
	name, covered := "its name", r.coverage(c.nameTerms)
	for _, k := range c.constants {
		if share := r.coverage(k.terms); share > covered {
			name, covered = k.name+", which it defines", share
		}
	}
	card.add(nameCoveredPoints*covered, func() string { return "the request has words of " + name })
}

// coverage returns the share of a name's words that the request has. A name of one word
// gets at most half, as it is easily matched by chance.
func (r *ranking) coverage(name []term) float64 {
	sum := 0.0
	for _, t := range name {
		sum += r.termWeights[t]
	}
	return sum / float64(max(2, len(name)))
}

// scoreKind adds the points for what sort of anchor c is.
func (r *ranking) scoreKind(card *scorecard, c *candidate) {
	switch {
	case c.doc.content != code:
		r.scoreContent(card, c)
	case c.Kind == Class || c.Kind == File:
		card.add(-containerLoss*c.relevance, because("most changes go in functions, not in a class or a file"))
	default:
		scoreSize(card, c)
		r.scoreVerb(card, c)
	}
	switch {
	case r.isAuxiliary(c):
		card.add(-auxiliaryLoss*c.relevance, because("it is a test, an example or the like, and the request asks for none"))
	case c.doc.generated:
		card.add(-auxiliaryLoss*c.relevance, because("its file is generated"))
	}
	if c.Wrapper {
		card.add(-wrapperPenalty, because("wrapper: it covers the whole file, so it loses 5 points"))
	}
}

// scoreSize rewards a function for its length and its branches, as more logic is changed more often.
func scoreSize(card *scorecard, c *candidate) {
	// Code with more lines than this is likely a table or generated, and gains no more.
	const maxLines = 300
	lines := min(c.EndLine-c.Line, maxLines)
	points := linePoints*math.Log1p(float64(lines)) + branchPoints*math.Log1p(float64(c.branches))
	card.add(points, because("size: more logic is changed more often"))
}

// scoreVerb compares what a function's name says that it does with what the request asks for.
func (r *ranking) scoreVerb(card *scorecard, c *candidate) {
	if r.isWrongRenderer(c) {
		card.add(-wrongVerbLoss*c.relevance, because("it shows something, and the request is not about looks"))
	} else if c.isRenderer() {
		card.add(rendererGain*c.relevance, because("it shows something, and the request is about looks"))
	}
	if r.query.intent&statesRule != 0 && r.isValidator(c) {
		card.add(validatorGain*c.relevance, because("it checks something, and the request states a rule"))
	}
}

// scoreContent is for a document or a configuration file. Prose has every word, so it must be asked for.
func (r *ranking) scoreContent(card *scorecard, c *candidate) {
	what := "documentation"
	isAskedFor := r.query.roles&aboutProse != 0
	if c.doc.content == configuration {
		what = "configuration"
		isAskedFor = r.query.roles&aboutSettings != 0
	}
	namesFile := func(m match) bool { return m.posting.names&inFileName != 0 && c.doc.content == configuration }
	if isAskedFor || slices.ContainsFunc(c.matches, namesFile) || r.isFileNamed(c) {
		card.add(askedKindPoints, func() string { return "it is " + what + ", as the request asks" })
	} else {
		card.add(-unaskedLoss*c.relevance, func() string { return "it is " + what + ", and the request asks for none" })
	}
}

// isAuxiliary reports whether c is in a test, an example or the like, and the request does not ask for one.
func (r *ranking) isAuxiliary(c *candidate) bool {
	isAskedFor := func(t term) bool { return r.query.has(t) || t == "spec" && r.query.has("test") }
	// A word that marks every matching file says nothing, as when the whole project lies in examples/.
	setsFileApart := func(t term) bool { return r.auxiliaryFiles[t] < len(r.files) }
	terms := c.doc.auxiliaryTerms
	return slices.ContainsFunc(terms, setsFileApart) && !slices.ContainsFunc(terms, isAskedFor)
}

// isRenderer reports whether c is named as render_form is, in a file that also has handlers.
// Elsewhere, to render may be the program's whole job.
func (c *candidate) isRenderer() bool { return c.nameRoles&shows != 0 && c.file.hasHandler }

// isWrongRenderer reports whether c is a renderer, although the request is not about looks.
func (r *ranking) isWrongRenderer(c *candidate) bool {
	return c.isRenderer() && !r.query.isAboutLooks()
}

// isValidator reports whether c is named as check_password is, or lies in a file such as validators.py.
func (r *ranking) isValidator(c *candidate) bool { return (c.nameRoles|c.doc.pathRoles)&checks != 0 }
