package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/workspace"
)

var errNeedsRoot = errors.New("this needs a project: open a folder, or save the file in one")

// Scan analyses the source files under paths (by default, the root) on all cores. Paths
// are absolute or relative to the root. It reads the policies afresh; progress may be nil.
func (p *Project) Scan(ctx context.Context, paths []string, progress Progress) (*Report, error) {
	return p.ScanUnsaved(ctx, paths, nil, progress)
}

// ScanUnsaved is like [Project.Scan], but takes the texts of some files from unsaved.
func (p *Project) ScanUnsaved(ctx context.Context, paths []string, unsaved map[string]string, progress Progress) (*Report, error) {
	if p.root == nil {
		return nil, errNeedsRoot
	}
	// Settings of its own spare Refresh from watching every folder of the project ever after.
	s := scanner{settings: p.newSettings(), unsaved: unsaved, named: p.named(paths)}
	if _, err := s.policy("."); err != nil {
		return nil, err
	}
	listing, err := s.walk(paths, s.mayBeSource)
	if err != nil {
		return nil, err
	}
	if len(listing.Files) > 0 {
		s.cache = p.openCache()
	}
	outcomes := make([]outcome, len(listing.Files))
	err = inParallel(ctx, len(outcomes), progress, func(i int) error {
		outcomes[i] = s.scan(listing.Files[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.cache.save(func(rel string) bool {
		_, err := os.Lstat(p.root.Abs(rel))
		return err == nil
	})
	return s.report(outcomes, listing)
}

var errExempt = errors.New("the policy leaves out its path or its language")

type scanner struct {
	*settings
	unsaved map[string]string
	named   map[string]bool
	cache   *cache
}

// An outcome is what came of one file. For one that is passed over in silence, it is zero.
type outcome struct {
	file              *File
	notice            string
	unreadable, fatal error
}

func (s *scanner) mayBeSource(rel string) bool {
	return path.Ext(rel) == "" || syntax.Detect(rel, "") != nil || s.named[rel]
}

func (s *scanner) scan(rel string) outcome {
	language := s.languageOf(rel)
	if language == nil && s.named[rel] {
		return skipped(rel, analysis.ErrUnsupported)
	} else if language == nil {
		return outcome{}
	}
	f, err := s.newFile(rel, language.Name, "")
	if err != nil {
		return outcome{fatal: err}
	}
	if f.exempt() && s.named[rel] {
		return skipped(rel, errExempt)
	} else if f.exempt() {
		return outcome{}
	}
	var isUnsaved bool
	if f.Text, isUnsaved = s.unsaved[rel]; !isUnsaved {
		if f.Text, err = s.project.root.Read(rel); errors.Is(err, workspace.ErrTooLarge) {
			return skipped(rel, analysis.ErrTooLarge)
		} else if err != nil {
			return outcome{unreadable: err}
		}
	}
	if f, err = s.cache.analyse(f, s.project.config.ReportOnly); err != nil {
		return skipped(rel, err)
	}
	if len(f.Findings) == 0 {
		f.Text = ""
	}
	return outcome{file: f}
}

func skipped(rel string, cause error) outcome {
	return outcome{notice: fmt.Sprintf("%s: skipped: %v", rel, cause)}
}

// languageOf reads no more than the shebang of a file with no extension, which is often a large binary.
func (s *scanner) languageOf(rel string) *syntax.Language {
	if src, ok := s.unsaved[rel]; ok || path.Ext(rel) != "" {
		return syntax.Detect(rel, src)
	}
	file, err := os.Open(s.project.root.Abs(rel))
	if err != nil {
		return nil
	}
	defer file.Close()
	var start [256]byte
	n, _ := io.ReadFull(file, start[:])
	return syntax.Detect(rel, string(start[:n]))
}

func (s *scanner) report(outcomes []outcome, listed listing) (*Report, error) {
	r := &Report{TestData: listed.testData, Notices: listed.notices, Unreadable: listed.Unreadable, settings: s.settings}
	for _, file := range s.policyFiles() {
		for _, problem := range file.Problems {
			r.Notices = append(r.Notices, problem.String())
		}
	}
	var partial []*File
	for _, o := range outcomes {
		switch {
		case o.fatal != nil:
			return nil, o.fatal
		case o.unreadable != nil:
			r.Unreadable = append(r.Unreadable, o.unreadable)
		case o.notice != "":
			r.Notices = append(r.Notices, o.notice)
		case o.file != nil:
			r.Checked++
			r.Notices = append(r.Notices, o.file.Warnings...)
			if o.file.Gap != nil || len(o.file.Warnings) > 0 {
				r.Incomplete++
			}
			if o.file.Gap != nil {
				partial = append(partial, o.file)
			}
			if len(o.file.Findings) > 0 {
				r.Files = append(r.Files, o.file)
			}
		}
	}
	r.Notices = append(r.Notices, gapNotices(partial, s.named)...)
	r.decide()
	return r, nil
}
