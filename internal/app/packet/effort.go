package packet

import (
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
	case e.Limit > 0, catalog.IsGate(e.Source, e.Rule):
		return refactoring
	}
	return handEdit
}
