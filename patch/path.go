package patch

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// normalizePath turns a file URL or a Windows path into a path with slashes. It keeps
// backslashes only if a file with exactly that name exists.
func (t *transaction) normalizePath(spelled string) string {
	if u, err := url.Parse(spelled); err == nil && u.Scheme == "file" && u.Host == "" && u.Path != "" {
		if drive().MatchString(u.Path[1:]) {
			return u.Path[1:] // file:///C:/a.py
		}
		return u.Path
	}
	spelled = filepath.ToSlash(spelled) // on Windows, no name has a backslash
	if !strings.Contains(spelled, `\`) {
		return spelled
	}
	if f, err := t.open(spelled); err == nil && f.exists {
		return spelled
	}
	return strings.ReplaceAll(spelled, `\`, "/")
}

var (
	drive = lazy.Regexp(`^[A-Za-z]:[/\\]`)
	// foreignPath matches a path that starts at a home folder, a variable, a URL's scheme or a drive's current folder.
	foreignPath = lazy.Regexp(`^(?:~|\$\{?[A-Z_]+\}?|%\w+%|[a-z][a-z0-9+.-]+:/)/|^file:|^[A-Za-z]:[^/\\]`)
	// nameWithRemark matches "a.py (new file)" and "a.py # the limits".
	nameWithRemark = lazy.Regexp(`\.\w+\s+(?:\(.*\)|(?:#|//|-|–|—) [^.]*\.?)$|\s\(new(?: file)?\)$|:$`)
)

// resolve returns the canonical name of a path as written in the patch, or refuses a path outside the root.
func (t *transaction) resolve(spelled string) (string, error) {
	var name string
	var err error
	switch {
	case foreignPath().MatchString(spelled) || drive().MatchString(spelled) && !filepath.IsAbs(spelled):
		err = fmt.Errorf("%s is outside the root", spelled)
	case t.Resolve == nil:
		name, err = confine(spelled)
	default:
		name, err = t.Resolve(spelled)
	}
	if refused, ok := errors.AsType[*Error](err); ok {
		return "", refused
	} else if err != nil {
		return "", &Error{Code: Outside, File: spelled, Message: refusal.Show(err.Error()) + ": name a file of the project, by its path from the root"}
	}
	return name, nil
}

// confine cleans a path, and refuses one that leaves the root or enters .git or .fixpack.
// It looks only at the text of the path, so it knows nothing of symlinks.
func confine(spelled string) (string, error) {
	name := path.Clean(spelled)
	slashed := path.Clean(strings.ReplaceAll(spelled, `\`, "/"))
	leavesRoot := slashed == "." || slashed == ".." || strings.HasPrefix(slashed, "../")
	isAbsolute := path.IsAbs(slashed) || strings.IndexByte(slashed, ':') == 1
	if leavesRoot || isAbsolute || strings.Contains(name, "\x00") {
		return "", fmt.Errorf("%s is outside the root", spelled)
	}
	for part := range strings.SplitSeq(slashed, "/") {
		if folder := strings.TrimRight(text.Folded(part), ". "); folder == ".git" || folder == ".fixpack" {
			return "", fmt.Errorf("%s is in %s, which is not for editing", spelled, folder)
		}
	}
	return name, nil
}

// checkNewName refuses a name for a new file that is probably a mistake, such as "a.py (new file)".
// Names that git wrote are accepted as they are.
func checkNewName(f *file, s *parse.Section, spelled string) error {
	switch {
	case s.IsVerbatim || s.NewHash != "":
		return nil
	case !utf8.ValidString(spelled):
		return refuseFile(Encoding, f, s, "this name is not UTF-8: save the patch as UTF-8")
	case strings.HasSuffix(spelled, "/"):
		return refuseFile(Syntax, f, s, "this path ends in a slash, so it names a folder: give the path of a file")
	case s.IsDoubtful:
		return refuseFile(Syntax, f, s, "it is unclear how much of this is the new file's name: put its path alone in backticks on the line above")
	case nameWithRemark().MatchString(spelled):
		return refuseFile(Syntax, f, s, "the new file's name would include what follows its path: give the path alone")
	}
	return nil
}
