package anchorbench

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/app/rerank"
	"github.com/fixpack/fixpack/internal/text"
)

// A Model is a reranker that is being measured. Where it fails, fixpack's own order counts, as it would for a user.
type Model struct {
	// Reranker is asked once for each request.
	Reranker *rerank.Reranker

	failures     int
	firstFailure error
}

func (m *Model) reorder(ctx context.Context, request string, result anchors.Result) anchors.Result {
	result, err := m.Reranker.Reorder(ctx, request, result)
	if err != nil && ctx.Err() == nil {
		m.failures++
		m.firstFailure = cmp.Or(m.firstFailure, err)
	}
	return result
}

// Notices tell how often the reranker failed. A nil Model has none.
func (m *Model) Notices() []string {
	if m == nil || m.failures == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the figures for --ai count fixpack's own order for %s; first: %v", text.Count(m.failures, "request"), m.firstFailure)}
}
