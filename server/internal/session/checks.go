package session

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// Unsaved returns the paths of the root's open files whose texts the disk does not have, sorted.
func (o *Overlay) Unsaved() (paths []string) {
	for path, doc := range o.documents {
		if o.snapshot.LocationOf(doc).Abs == "" {
			continue
		}
		// The text of a file in another encoding cannot be compared.
		saved, err := o.Root.Project.Root().Read(path)
		if err != nil || utf8.ValidString(saved) && asLoaded(saved) != asLoaded(doc.Text()) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// asLoaded removes from a text what an editor may change just by loading it: the byte
// order mark, the kind of line end, and the last line end.
func asLoaded(src string) string {
	src = strings.ReplaceAll(strings.TrimPrefix(src, text.BOM), "\r\n", "\n")
	return strings.TrimSuffix(src, "\n")
}

// RequireTrust asks the user whether some programs may run, and waits for the answer.
// It returns nil once their trust is on record.
func (s *Session) RequireTrust(ctx context.Context, root *Root, programs []project.Program) error {
	answer, err := s.opts.Client.Ask(ctx, trustQuestion("The project in "+text.ShowPath(root.Dir()), programs), answerTrust, answerNo)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil || answer != answerTrust:
		const message = "nothing was applied, as the project's commands are not trusted; try again, and agree when you are asked"
		return &patch.Error{Code: app.CodeUntrusted, Message: message}
	}
	defer s.Poll(false)
	return app.Trust(root.Project, programs)
}

// Finishing runs work and waits for it. Should the session end meanwhile, the server waits for
// it too. If the session has ended already, work does not run.
func (s *Session) Finishing(work func()) {
	done := make(chan struct{})
	isStarted := s.opts.Background.Go("checks", func(context.Context) {
		defer close(done)
		work()
	})
	if isStarted {
		<-done
	}
}
