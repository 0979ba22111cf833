package words

import (
	"strings"
	"sync"
)

const stopList = `
a an the and or but nor of to from by with without as into onto per via than then
is are was were be been being am do does did doing has have had having
it its this that these those there their them they we our us you your i my me he she
not no so too very also just only even still again rather instead such some any each every both
can cannot could should would will shall may might must please what which who where why how
if unless because about over under up out off down s t don doesn isn didn won
self todo fixme
at in on inside within during when while after before upon for`

var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(stopList) {
		set[word] = true
	}
	return set
})

// IsStop reports whether a word in lower case says nothing about its text, as "the" does.
// It goes by spelling, because a stop word may have the stem of a word that matters.
func IsStop(word string) bool { return stopWords()[word] }
