package pipeline

import (
	"fmt"

	"github.com/fixpack/fixpack/internal/text"
)

// gapNotices tells of the files that were checked only in part. Most files of a C project or a Helm
// chart are, through no fault of theirs. So where there are many such, those not named share one notice.
func gapNotices(files []*File, named map[string]bool) (notices []string) {
	const many, shown = 10, 3
	mayShare := func(f *File) bool { return f.Gap.Routine && !named[f.Path] }
	var shared []string
	for _, f := range files {
		if mayShare(f) {
			shared = append(shared, fmt.Sprintf("%s:%d", f.Path, f.Gap.Line))
		}
	}
	for _, f := range files {
		if !mayShare(f) || len(shared) <= many {
			notices = append(notices, fmt.Sprintf("%s:%d: checked only in part: %s", f.Path, f.Gap.Line, f.Gap.Reason))
		}
	}
	if len(shared) > many {
		notices = append(notices, fmt.Sprintf(
			"%d files were checked only in part, for syntax that is wrong or that fixpack does not know, such as macros and templates: %s; name files to see the place in each",
			len(shared), text.FirstFew(shared, shown)))
	}
	return notices
}
