package anchors

import (
	"github.com/fixpack/fixpack/internal/lazy"
)

// An intent is a set of the things that a request does, as far as its wording tells.
type intent uint8

const (
	// reportsSymptom is for a request that says what goes wrong: "the bio is not saved".
	reportsSymptom intent = 1 << iota
	// changesValue is for one that asks for another limit, count or the like: "raise the page size to 50".
	changesValue
	// statesRule is for one that says what is acceptable: "a password must have a digit".
	statesRule
	// addsStep is for one that asks for something more to be done: "check the domain at sign-up".
	addsStep
)

// These match the request as it is written, because the words that tell are mostly stop words and endings.
var (
	symptomCue = lazy.Regexp(`(?i)\b(?:is|are|was|were|does|did|will|can|gets?)(?: ?not|n['’]t| never| no longer)\b|\b(?:can['’]t|won['’]t)|^\s*no\b|\bno \w+(?: \w+){0,2} (?:is|are|gets?)\b` +
		`|\b(?:slow|slowly|hangs|freezes|crashes|fails to|too long|broken)\b` +
		`|(?:^|\s)안(?:\s|[되돼됨됩])|않[음아습는네]|못[함해합]|없[음어습]|느[리려림린립]|오래 ?걸|멈[춤춰춥]`)
	// degreeCue is a change of value by itself, and changeCue is one together with valueCue.
	degreeCue = lazy.Regexp(`(?i)^\s*(?:raise|lower) (?:the|\w+ (?:\w+ )?(?:to|from))\b|\b(?:increase|decrease|reduce|extend|shorten|double|halve)\b|늘[려리림]|줄[여이임]|높(?:여|임|이[기고도])|낮[춰추춤]|상향|하향|연장|단축(?:[^키]|$)`)
	changeCue = lazy.Regexp(`(?i)^\s*(?:change|set|make|adjust|update|bump|use)\b|\b(?:instead of|rather than)\b|\d\w* to \d|->|→|변경|바[꿔꾸]|조정|수정(?:해|하기|[\s.]*$)|설정(?:해|[\s.]*$)|올려|내려|로[\s.]*$`)
	valueCue  = lazy.Regexp(`(?i)(?:^|[^\w.])\d|\b(?:limit|maximum|minimum|max|min|count|number|size|timeout|threshold|default|(?:two|three|five|ten|one) \w+)\b|횟수|개수|최대|최소|한도|크기|기본값|임계|시간|기간`)
	ruleCue   = lazy.Regexp(`(?i)\b(?:must|may not|required?|requires|needs?|rules?|at least|at most|stricter|policy|forbid)\b|규칙|조건|정책|필수|반드시|최소|이상|금지|강화|엄격|해야`)
	stepCue   = lazy.Regexp(`(?i)^\s*(?:only )?(?:add|insert|put|check|validate|verify|reject|refuse|require|limit|let|send|log|call|enforce|block)\b|\balso\b|\b(?:at|on|upon) [\w-]+[\s.]*$` +
		`|추가|넣[어기]|검사|검증|확인|체크|제한|차단|거부|적용|호출|도록|\S\S도 \S+(?:해|하기)`)
)

// findIntent reads a request without its prefix. A symptom rules out the rest.
func findIntent(request string) (found intent) {
	if symptomCue().MatchString(request) {
		return reportsSymptom
	}
	if degreeCue().MatchString(request) || changeCue().MatchString(request) && valueCue().MatchString(request) {
		found |= changesValue
	}
	if ruleCue().MatchString(request) {
		found |= statesRule
	}
	if stepCue().MatchString(request) {
		found |= addsStep
	}
	return found
}
