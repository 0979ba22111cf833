package server

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/server/internal/session"
)

type packetArguments struct {
	URI   uri.URI `json:"uri"`
	Write bool    `json:"write"`
}

type savedPacket struct {
	URI        uri.URI `json:"uri"`
	Violations int     `json:"violations"`
}

// fixPacket returns the packet of a root as the user sees it. If asked to write the
// packet, it returns where that is instead.
func (s *server) fixPacket(ctx context.Context, snap *session.Snapshot, args *packetArguments) (any, error) {
	a := snap.Overlay(snap.WorkspaceRootFor(args.URI)).App()
	progress, end := s.client.BeginProgress(ctx, "Building the Fix Packet")
	defer end()
	built, err := a.FixPacket(ctx, scan.Options{Progress: progress}, packet.Options{})
	if err != nil {
		return nil, err
	}
	if !args.Write {
		return built, nil
	}
	path, err := built.Save(a.Root())
	return savedPacket{URI: snap.Roots.URIOf(path), Violations: len(built.Violations)}, err
}
