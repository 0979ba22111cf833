package state

import (
	"os"
	"path"
	"time"

	"github.com/fixpack/fixpack/internal/workspace"
)

// Python and pytest reuse a .pyc file if its source has the same size and the same time of change, in
// whole seconds. Trials change a file several times in a second, so Python could run the wrong version.
//
// Deleting the .pyc files is not enough, as a check may keep them anywhere, and a false time would
// mislead make. So trials wait for the next second where two versions could be confused.

// clockLag is more than the time by which a file's time of change may trail the clock.
const clockLag = 20 * time.Millisecond

// A pythonVersion is what Python knows a source file by.
type pythonVersion struct {
	path         string
	size, second int64
}

// pythonVersions holds the [Hash] of each version that has been on disk during some trials.
type pythonVersions map[pythonVersion]string

func isPython(name string) bool { return path.Ext(name) == ".py" }

// awaitUnusedSecond waits, if it has to, until the changes can be made without giving a file
// the size and second of another of its versions.
func (v pythonVersions) awaitUnusedSecond(root *workspace.Root, changes []Change) {
	for _, c := range changes {
		if !isPython(c.Path) {
			continue
		}
		if info, err := os.Stat(root.Abs(c.Path)); err == nil && c.Before != nil {
			v[pythonVersion{c.Path, info.Size(), info.ModTime().Unix()}] = Hash(c.Before.Text)
		}
		if c.After == nil {
			continue
		}
		for _, when := range []time.Time{time.Now().Add(-clockLag), time.Now()} {
			hash, isUsed := v[pythonVersion{c.Path, int64(len(c.After.Text)), when.Unix()}]
			if isUsed && hash != Hash(c.After.Text) {
				sleepPast(when)
			}
		}
	}
}

func (v pythonVersions) paths() (paths []string) {
	for version := range v {
		paths = append(paths, version.path)
	}
	return paths
}

// awaitLaterSecond waits until a change of any Python file among paths would get a later second than
// the file has. After that, the next writer need not know which versions there have been.
func awaitLaterSecond(root *workspace.Root, paths []string) {
	for _, name := range paths {
		info, err := os.Stat(root.Abs(name))
		if err == nil && isPython(name) && info.ModTime().Before(time.Now()) {
			sleepPast(info.ModTime())
		}
	}
}

// sleepPast sleeps until the second that holds t is over.
func sleepPast(t time.Time) {
	time.Sleep(time.Until(t.Truncate(time.Second).Add(time.Second + clockLag)))
}

// removeBytecode removes what Python has cached in the folders that a trial created. That would keep
// them from being removed, and Python would then still import each as a package.
func (w *Writer) removeBytecode(dirs []Path) {
	for _, dir := range dirs {
		if cache := path.Join(string(dir), "__pycache__"); w.store.checkEditable(cache) == nil {
			_ = w.disk.RemoveAll(cache) // if this fails, the folder stays, as it does with any other file in it
		}
	}
}
