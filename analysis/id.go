package analysis

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// evidence returns the code that tells a report from its neighbours: its own or,
// where that is only space, the end of the line before it. Layout does not count.
func evidence(lines *text.Mapper, r *report) string {
	const enough = 256
	src := lines.Text()
	words := strings.Fields(src[r.Start:min(r.End, r.Start+enough)])
	if len(words) == 0 {
		words = strings.Fields(src[max(lines.LineStart(r.line), r.Start-enough):r.Start])
	}
	return strings.Join(words, " ")
}

// assignIDs names each finding by its rule, scope and evidence. Look-alikes are numbered
// "n of total", not just n, or deleting the first would hand its ID to the second.
func assignIDs(findings []Finding, evidence []string) {
	type likeness struct{ rule, scope, evidence string }
	totals := make(map[likeness]int, len(findings))
	likenesses, ordinals := make([]likeness, len(findings)), make([]int, len(findings))
	for i := range findings {
		f := &findings[i]
		likenesses[i] = likeness{f.Rule, withoutRepeats(cmp.Or(f.Function, f.Class)), evidence[i]}
		totals[likenesses[i]]++
		ordinals[i] = totals[likenesses[i]]
	}
	var key []byte
	for i, like := range likenesses {
		key = binary.AppendUvarint(binary.AppendUvarint(key[:0], uint64(ordinals[i])), uint64(totals[like]))
		for _, field := range []string{findings[i].Path, like.rule, like.scope, like.evidence} {
			key = append(append(key, field...), 0)
		}
		sum := sha256.Sum256(key)
		findings[i].ID = hex.EncodeToString(sum[:6])
	}
}

// withoutRepeats turns "A#2.f#3" into "A.f": those numbers shift when a namesake goes.
func withoutRepeats(scope string) string {
	if !strings.Contains(scope, "#") {
		return scope
	}
	names := strings.Split(scope, ".")
	for i, name := range names {
		if at := strings.LastIndexByte(name, '#'); at > 0 {
			names[i] = name[:at]
		}
	}
	return strings.Join(names, ".")
}
