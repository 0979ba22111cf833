package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/fixpack/fixpack/internal/text"
)

// On the usual disks of macOS and Windows a file answers to several names: in any letter case, in
// either Unicode form on macOS, and to a short name such as GENERA~1 on Windows. The disk is
// asked, not the system, since each system can have disks of the other kind.

// A nameTable is how one folder finds its entries. Tests have their own, for the disks of other systems.
type nameTable interface {
	// list returns the names as they are stored.
	list() []string
	// isSame reports whether both names lead to one entry.
	isSame(a, b string) bool
}

// A diskFolder is the nameTable of the folder at an absolute path.
type diskFolder string

func (d diskFolder) list() []string {
	f, err := os.Open(string(d))
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(0) // with no listing, the given spelling is the best there is
	return names
}

func (d diskFolder) isSame(a, b string) bool {
	second, err := os.Lstat(filepath.Join(string(d), b))
	if err != nil {
		return false
	}
	first, err := os.Lstat(filepath.Join(string(d), a))
	return err == nil && os.SameFile(first, second)
}

// storedName returns the name of an existing entry as its folder spells it,
// so that GEN/a.py does not get past a rule for gen/**.
func storedName(dir nameTable, name string) string {
	if !mayBeAlias(dir, name) {
		return name
	}
	names := dir.list()
	if slices.Contains(names, name) {
		return name
	}
	// The likely names come first. That is quicker, and it passes over a hard link to the same file.
	folded := text.Folded(name)
	i := slices.IndexFunc(names, func(stored string) bool { return text.Folded(stored) == folded && dir.isSame(name, stored) })
	if i < 0 {
		i = slices.IndexFunc(names, func(stored string) bool { return dir.isSame(name, stored) })
	}
	if i < 0 {
		return name
	}
	return names[i]
}

// mayBeAlias reports whether the folder has to be listed to learn how it spells name.
func mayBeAlias(dir nameTable, name string) bool {
	if strings.ContainsFunc(name, func(r rune) bool { return r == '~' || text.IsInvisible(r) }) {
		return true
	}
	others := []string{otherCase(name), text.Folded(name), norm.NFC.String(name), norm.NFD.String(name)}
	return slices.ContainsFunc(others, func(other string) bool { return other != name && dir.isSame(name, other) })
}

// otherCase returns name in another letter case, or as it is if it has no letter with two.
// It keeps to A to Z if it can, since file systems disagree about some other letters.
func otherCase(name string) string {
	if i := strings.IndexFunc(name, func(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }); i >= 0 {
		const caseBit = 'a' - 'A'
		return name[:i] + string(rune(name[i]^caseBit)) + name[i+1:]
	}
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// IgnoresCase reports whether names under the root that differ only in letter case are one file.
func (r *Root) IgnoresCase() bool { return r.ignoresCase() }

// probeCase finds out for [Root.IgnoresCase], from the nearest folder that has a name to try.
func (r *Root) probeCase() bool {
	for dir := r.dir; ; dir = filepath.Dir(dir) {
		if ignores, isKnown := ignoresCase(diskFolder(dir)); isKnown {
			return ignores
		}
		if dir == filepath.Dir(dir) {
			return runtime.GOOS == "windows" || runtime.GOOS == "darwin"
		}
	}
}

// ignoresCase reports whether a folder finds its entries in another letter case too, and whether it has a name by which to tell.
func ignoresCase(dir nameTable) (ignores, isKnown bool) {
	names := dir.list()
	for _, name := range names {
		if other := otherCase(name); other != name && dir.isSame(name, name) {
			return !slices.Contains(names, other) && dir.isSame(name, other), true
		}
	}
	return false, false
}

// Twins returns two paths that differ and yet are one file or folder on a disk that ignores case.
// Each is one of paths, or a folder above one.
func Twins(paths []string) (first, second string, found bool) {
	spellings := map[string]string{}
	for _, name := range paths {
		end := 0
		for part := range strings.SplitSeq(name, "/") {
			end += len(part)
			prefix := name[:end]
			folded := text.Folded(prefix)
			if other, seen := spellings[folded]; seen && other != prefix {
				return other, prefix, true
			}
			spellings[folded] = prefix
			end += len("/")
		}
	}
	return "", "", false
}
