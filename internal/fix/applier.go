package fix

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// ErrBreaksSyntax is wrapped by the error for a fix that is dropped for adding a syntax error.
var ErrBreaksSyntax = errors.New("the fix would add a syntax error")

// Edit returns the change that sorted, disjoint edits make to a file, as the patch
// applier builds it. It refuses edits that add a syntax error.
func Edit(f *scan.File, edits []text.Edit) (patch.Change, error) {
	after := text.Apply(f.Text, edits)
	if err := checkSyntax(f, after); err != nil {
		return patch.Change{}, err
	}
	return changeTo(f, after)
}

// checkSyntax returns an error if after has a syntax error that the file has not.
func checkSyntax(f *scan.File, after string) error {
	if fault, broke := newSyntaxError(f.Path, f.Language, f.Text, after); broke {
		return fmt.Errorf("%s: %w (%s)", f.Path, ErrBreaksSyntax, fault.Message)
	}
	return nil
}

// NewSyntaxError returns a syntax error that a change adds to a file, and reports whether there is one.
func NewSyntaxError(c patch.Change) (syntax.Error, bool) {
	if c.Deleted || text.IsBinary(c.Before) || text.IsBinary(c.After) {
		return syntax.Error{}, false
	}
	// No JSON is empty, so a new file would count as broken before. Its readers may well take comments.
	if c.Before == "" && c.After != "" && path.Ext(c.Path) == ".json" {
		c.Before = "{} // a comment\n"
	}
	e, broke := newSyntaxError(c.Path, syntax.Detect(c.Path, c.After), c.Before, c.After)
	return e, broke && !e.Unchecked()
}

func newSyntaxError(rel string, language *syntax.Language, before, after string) (syntax.Error, bool) {
	if !language.HasScopes() {
		return datafile.Broke(rel, strings.TrimPrefix(before, text.BOM), strings.TrimPrefix(after, text.BOM))
	}
	parsed := syntax.Parse(language, after)
	if len(parsed.Errors()) == 0 {
		return syntax.Error{}, false
	}
	return syntax.Broke(syntax.Parse(language, before), parsed)
}

func changeTo(f *scan.File, after string) (patch.Change, error) {
	format := f.Settings.Project().Config().Format
	return ThroughApplier(format, patch.Change{Path: f.Path, Before: f.Text, After: after})
}

// ThroughApplier writes the change of one file's text as a patch, applies that patch,
// and returns the result if it is the text that was wanted. All of fixpack's own edits
// take this way. It does not check the syntax.
func ThroughApplier(format patch.Format, wanted patch.Change) (patch.Change, error) {
	if wanted.After == wanted.Before {
		return wanted, nil
	}
	written, _, err := WritePatch(format, patch.Change{Path: standInName(wanted.Path), Before: wanted.Before, After: wanted.After})
	if err != nil {
		return patch.Change{}, fmt.Errorf("%s: writing the fix as a patch: %w", wanted.Path, err)
	}
	read := func(string) (string, error) { return wanted.Before, nil }
	result, err := patch.Apply(written, read, patch.Options{
		Resolve: func(string) (string, error) { return wanted.Path, nil },
		// The applier would go by the file's name, but an editor may know its language better.
		AllowBroken: true,
	})
	if err != nil {
		return patch.Change{}, fmt.Errorf("%s: applying the fix: %w", wanted.Path, err)
	}
	if len(result.Changes) != 1 || result.Changes[0].After != wanted.After {
		return patch.Change{}, fmt.Errorf("%s: the fix's patch did not land where it was meant to, so it was dropped", wanted.Path)
	}
	return result.Changes[0], nil
}

// standInName returns a name with the extension of rel that every format can spell, such
// as "file.py". Some legal names, such as one with a newline, cannot be written in a patch.
func standInName(rel string) string {
	return "file" + strings.Map(func(r rune) rune {
		if r == '.' || r == '+' || unicode.IsLetter(r) {
			return r
		}
		return '_'
	}, path.Ext(rel))
}

// A Fallback says that a patch was not written in the format that came first.
type Fallback struct {
	// To is the format that was tried next.
	To patch.Format
	// Because says what the earlier format could not express.
	Because error
}

// WritePatch writes changes in a format. If that cannot express them, it falls back to
// V4A and then to a unified diff, and returns each step that it took.
func WritePatch(format patch.Format, changes ...patch.Change) (written string, fallbacks []Fallback, err error) {
	written, err = patch.Write(format, changes...)
	for _, next := range []patch.Format{patch.V4A, patch.Unified} {
		if errors.Is(err, patch.ErrInexpressible) && next != format {
			fallbacks = append(fallbacks, Fallback{To: next, Because: err})
			written, err = patch.Write(next, changes...)
		}
	}
	return written, fallbacks, err
}
