package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/patch"
)

type applyPatchArguments struct {
	Patch *string `json:"patch"`
	// URI picks the root, and is the target of hunks that name no file.
	URI    uri.URI `json:"uri"`
	DryRun bool    `json:"dryRun"`
}

// applyPatch returns a refusal as its result, for the client to show as it likes.
func (s *server) applyPatch(ctx context.Context, snap *snapshot, args *applyPatchArguments) (pipeline.PatchReport, error) {
	if args.Patch == nil {
		return pipeline.PatchReport{}, invalid(`fixpack.applyPatch takes {"patch": TEXT, "uri": URI}, of which "uri" may be left out`)
	}
	return s.runPatch(ctx, snap, args.DryRun, func(snap *snapshot) (*desk, string, string, error) {
		d, file := snap.patchTarget(args.URI)
		return d, *args.Patch, file, nil
	}), ctx.Err()
}

// patchTarget returns the desk for a patch that comes with a URI, and the file for its hunks that name none.
func (snap *snapshot) patchTarget(key uri.URI) (d *desk, file string) {
	if doc := snap.documents[key]; doc != nil {
		switch v := (&view{document: doc, place: snap.placeOf(doc), snap: snap}); {
		case v.patchFile:
			return v.patchDesk(), ""
		case v.root != nil:
			return v.desk(), v.path
		}
	}
	d = snap.desk(snap.rootFor(key))
	if key.IsFile() && d.Root() != nil {
		path := realPath(filepath.Clean(key.FsPath()))
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			file = path
		}
	}
	return d, file
}

// A patchSource says, for one state of the editor, what to apply: where, the patch, and its default file.
type patchSource func(*snapshot) (d *desk, src, file string, err error)

// runPatch applies a patch to the files as the user sees them, as one edit.
func (s *server) runPatch(ctx context.Context, snap *snapshot, dryRun bool, source patchSource) pipeline.PatchReport {
	var result *patch.Result
	p, err := s.upToDate(snap, func(snap *snapshot) (*proposal, error) {
		d, src, file, err := source(snap)
		if err != nil {
			return nil, err
		}
		s.welcome(d.root)
		if result, err = d.PreparePatch(ctx, src, d.patchOptions(file)); err != nil {
			return nil, err
		}
		return d.proposeRun(pipeline.PatchRun(editorCommand+" patch", src, result))
	})
	if err == nil && !dryRun {
		result.Warnings = append(result.Warnings, modeWarnings(p)...)
		err = s.apply(ctx, p, "Apply patch")
	}
	report := pipeline.NewPatchReport(result, err, dryRun)
	if report.Success && !dryRun {
		report.Diff = pipeline.NewPatchReport(result, nil, true).Diff
	}
	return report
}

func (d *desk) patchOptions(file string) pipeline.PatchOptions {
	return pipeline.PatchOptions{Options: patch.Options{File: file}, Overlay: d.overlay()}
}

// modeWarnings tells of what LSP has no way to say.
func modeWarnings(p *proposal) (warnings []string) {
	for _, change := range p.run.Changes {
		if change.Mode != 0 && (!change.Created || change.Mode&0o111 != 0) {
			warnings = append(warnings, fmt.Sprintf("an editor cannot set permissions: run chmod %o on %s", change.Mode.Perm(), change.Path))
		}
	}
	return warnings
}

// summary returns a report in words.
func summary(report pipeline.PatchReport) outcome {
	if report.Error != nil {
		return failure(report.Error)
	}
	return outcome{Success: true, Message: strings.Join(append([]string{report.Message}, report.Warnings...), "\n")}
}
