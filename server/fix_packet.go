package server

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/packet"
)

type packetArguments struct {
	URI   uri.URI `json:"uri"`
	Write bool    `json:"write"`
}

type savedPacket struct {
	URI        uri.URI `json:"uri"`
	Violations int     `json:"violations"`
}

// fixPacket returns the packet of a root as the user sees it or, once it is saved, where it is.
func (s *server) fixPacket(ctx context.Context, snap *snapshot, args *packetArguments) (any, error) {
	d, progress := snap.desk(snap.rootFor(args.URI)), s.beginProgress(ctx, "Building the Fix Packet")
	defer progress.end()
	built, err := packet.Build(ctx, d.Project, nil, packet.Options{Unsaved: d.overlay(), Progress: progress.report})
	if err != nil {
		return nil, err
	}
	if !args.Write {
		return built, nil
	}
	path, err := built.Save(d.Root())
	return savedPacket{snap.roots.uriOf(path), len(built.Violations)}, err
}
