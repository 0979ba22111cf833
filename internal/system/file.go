package system

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Mode corrects the mode that Go reports for the entry at name. On Windows, Go calls every reparse point
// but a symlink irregular. Mode makes a symlink of one that leads elsewhere, as a junction does, and
// a plain file or folder of one that only says how it is stored, as in OneDrive.
func Mode(name string, reported fs.FileMode) fs.FileMode {
	if reported&fs.ModeIrregular == 0 {
		return reported
	}
	return reparseMode(name, reported)
}

// ModeOf returns the [Mode] of the entry at name. It does not follow a link there.
func ModeOf(name string) (fs.FileMode, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return 0, err
	}
	return Mode(name, info.Mode()), nil
}

// IsRegular is [fs.FileMode.IsRegular] for a file that was reached by following links, as [os.Stat] does.
// A reparse point that is left then only says how the file is stored.
func IsRegular(mode fs.FileMode) bool {
	if IsWindows {
		mode &^= fs.ModeIrregular
	}
	return mode.IsRegular()
}

// StorableMode returns the mode that a file has once it is given mode. Windows stores only whether it is read-only.
func StorableMode(mode fs.FileMode) fs.FileMode {
	switch {
	case !IsWindows || mode == 0:
		return mode
	case mode&0o200 == 0:
		return 0o444
	}
	return 0o666
}

// patience is how long [Retry] waits for another program to close a file.
const patience = 2 * time.Second

// Retry calls change, which renames or removes a file, and calls it again while another program has the file open.
// Windows refuses for that long, and virus scanners and indexers open each new file for a moment.
func Retry(change func() error) error { return retry(change, mayBeInUse, time.Sleep) }

// Rename is [os.Rename] with [Retry].
func Rename(from, to string) error {
	return Retry(func() error { return os.Rename(from, to) })
}

// Remove is [os.Root.Remove] with [Retry].
func Remove(root *os.Root, name string) error {
	return Retry(func() error {
		err := root.Remove(name)
		// Go has got as far as the file, inside the root, and then used a call that is newer than the file system.
		if isNotImplemented(err) {
			return os.Remove(filepath.Join(root.Name(), name))
		}
		return err
	})
}

// Open is [os.OpenFile] for a file that exists. It waits as [Retry] does for a program that has the file to itself.
func Open(name string, flags int) (f *os.File, err error) {
	open := func() error {
		f, err = os.OpenFile(name, flags, 0)
		return err
	}
	err = retry(open, isInUse, time.Sleep)
	return f, err
}

func retry(try func() error, isPassing func(error) bool, sleep func(time.Duration)) error {
	const longestPause = 100 * time.Millisecond
	var waited time.Duration
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := try()
		if err == nil || !isPassing(err) {
			return err
		}
		if waited >= patience {
			return withRemedy(err)
		}
		sleep(pause)
		waited += pause
	}
}

// withRemedy adds to the cause inside err, since callers replace the paths around it with their own.
func withRemedy(err error) error {
	cause := &err
	switch e := err.(type) { //nolint:errorlint // these come straight from the os package
	case *fs.PathError:
		cause = &e.Err
	case *os.LinkError:
		cause = &e.Err
	}
	*cause = fmt.Errorf("%w (if another program has the file open, close it there and try again)", *cause)
	return err
}
