package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/packs"
)

type skipArguments struct {
	URI  uri.URI `json:"uri"`
	Pack string  `json:"pack"`
}

func (s *server) skipPack(ctx context.Context, snap *snapshot, args *skipArguments) (outcome, error) {
	v, err := s.freshView(ctx, snap, args.URI)
	if err != nil {
		return outcome{}, err
	}
	// A pack that is project-wide, or whose file is closed, is known by its ID alone.
	pack := &packs.Pack{ID: args.Pack}
	if v != nil && v.file != nil {
		for _, found := range v.file.Packs().Packs {
			if found.ID == args.Pack || found.PlanID() == args.Pack {
				pack = found
			}
		}
	}
	if len(pack.ID) != 12 || strings.Trim(pack.ID, "0123456789abcdef") != "" {
		return outcome{}, invalid(`%q is no pack's ID, which is 12 hex digits, as a hover shows it`, args.Pack)
	}
	if err := snap.rootFor(args.URI).Skip(ctx, pack.ID, pack.Recipe.ID, pack.Context); err != nil {
		return s.shown(failure(err))
	}
	s.poll(false)
	return s.shown(outcome{Success: true, Message: fmt.Sprintf("Skipped pack %s. To bring it back: fixpack skiplist remove %[1]s", pack.ID)})
}
