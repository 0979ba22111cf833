package packet

import (
	"sync"

	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/packs"
)

// An effort is how much work a finding is for an agent. Within a severity the least comes
// first, or a project's many complex functions would push a real bug past the limit.
type effort int

const (
	oneCall effort = iota
	handEdit
	refactoring
)

func effortOf(e *packs.Entry) effort {
	switch {
	case e.Fixable():
		return oneCall
	case e.Limit > 0, twinsOfGates()[e.Rule]:
		return refactoring
	}
	return handEdit
}

// twinsOfGates holds the IDs of the linters' rules that measure what one of the gates does.
var twinsOfGates = sync.OnceValue(func() map[string]bool {
	ids := map[string]bool{}
	for _, tool := range catalog.Tools() {
		for builtin, twins := range tool.Twins {
			if gateOf(builtin) != astGate {
				continue
			}
			for _, id := range twins {
				ids[id] = true
			}
		}
	}
	return ids
})
