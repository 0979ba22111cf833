// Package agentsetup adds fixpack's hooks and MCP server to a coding agent's project
// settings. It only ever inserts text, so all that a file had stays as it was written.
package agentsetup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Plan is what setting up some agents does to their files.
type Plan struct {
	// Files holds each of the agents' files once, whether or not it changes.
	Files []*File
	// Warnings tell of what could not be added.
	Warnings []string

	project *project.Project
}

// A File is one of an agent's files.
type File struct {
	// Path is from the root, with symlinks followed.
	Path string
	// Holds says what the file has of fixpack's, such as "hooks".
	Holds string
	// Exists says that the file is there already.
	Exists bool
	// Before and After are its texts. They are equal if it needs no change.
	Before, After string
}

// A conflictError says that a file is sound, but that to add to it would put one of the user's settings out of use.
type conflictError struct{ error }

// Prepare returns the plan for the named agents in dir, which is from the root. It writes nothing.
func Prepare(p *project.Project, dir string, names []string) (*Plan, error) {
	plan := &Plan{project: p}
	for _, a := range agents {
		if !slices.Contains(names, a.name) {
			continue
		}
		for _, s := range a.files {
			name := path.Join(dir, s.path)
			err := plan.add(name, s)
			if _, isConflict := errors.AsType[conflictError](err); isConflict {
				plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s is not set up: %s: %v", a.name, text.ShowPath(name), err))
			} else if err != nil {
				return nil, fmt.Errorf("cannot set up %s, so nothing was written: %s: %w", a.name, text.ShowPath(name), err)
			}
		}
	}
	return plan, nil
}

func (p *Plan) add(name string, s settingsFile) error {
	root := p.project.Root()
	rel, err := root.Resolve(name)
	if outside, ok := errors.AsType[*workspace.OutsideError](err); ok {
		return fmt.Errorf("it %s; put a file of the project's own there, or add the settings by hand", outside.Reason)
	}
	if err != nil {
		return err
	}
	// Two agents' files may be one, through a symlink.
	i := slices.IndexFunc(p.Files, func(f *File) bool { return f.Path == rel })
	if i >= 0 {
		return p.Files[i].merge(s)
	}
	src, err := root.Read(rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f := &File{Path: rel, Holds: s.holds, Exists: err == nil, Before: src, After: src}
	if err := f.merge(s); err != nil {
		return err
	}
	p.Files = append(p.Files, f)
	return nil
}

func (f *File) merge(s settingsFile) error {
	if text.IsBinary(f.After) {
		return errors.New("it is not text in UTF-8; save it as that")
	}
	src, hasBOM := strings.CutPrefix(f.After, text.BOM)
	merged, err := s.merge(src)
	if err != nil {
		return err
	}
	f.After = merged
	if hasBOM {
		f.After = text.BOM + merged
	}
	return nil
}

// Write changes all of the files or none, as one run in the journal.
func (p *Plan) Write(ctx context.Context) error {
	run := state.Run{Command: "init"}
	for _, f := range p.Files {
		change := state.Change{Path: f.Path, After: &state.Content{Text: f.After}}
		if f.Exists {
			change.Before = &state.Content{Text: f.Before}
		}
		if f.After != f.Before {
			run.Changes = append(run.Changes, change)
		}
	}
	if len(run.Changes) == 0 {
		return nil
	}
	w, err := p.project.Store().Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	_, err = w.Write(run)
	return err
}

// appendParagraph returns src with a blank line and some lines after it, which get the line ends of src.
func appendParagraph(src, lines string) string {
	eol := text.EOL(src)
	for src != "" && !strings.HasSuffix(src, eol+eol) {
		src += eol
	}
	return src + strings.ReplaceAll(lines, "\n", eol)
}
