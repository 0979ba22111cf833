package system

import (
	"errors"
	"io/fs"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// IsWindows says that the program was built for Windows.
const IsWindows = true

func reparseMode(name string, reported fs.FileMode) fs.FileMode {
	// The tag of each reparse point that stands for another path has this bit.
	const nameSurrogate = 0x20000000
	var info struct{ attributes, tag uint32 } // FILE_ATTRIBUTE_TAG_INFO
	err := queryFile(name, windows.FILE_FLAG_OPEN_REPARSE_POINT, windows.FileAttributeTagInfo, &info)
	// One that cannot be asked counts as a link too, so that nothing is read through it unchecked.
	if err != nil || info.tag&nameSurrogate != 0 {
		return fs.ModeSymlink | reported.Perm()
	}
	return reported &^ fs.ModeIrregular
}

// queryFile fills info with one class of facts about a file or folder.
func queryFile[T any](name string, flags, class uint32, info *T) error {
	handle, err := openHandle(name, windows.FILE_READ_ATTRIBUTES, flags)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	return windows.GetFileInformationByHandleEx(handle, class, (*byte)(unsafe.Pointer(info)), uint32(unsafe.Sizeof(*info)))
}

// openHandle opens a file or folder without getting in any other program's way.
func openHandle(name string, access, flags uint32) (windows.Handle, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return 0, err
	}
	return windows.CreateFile(wide, access, shareAll, nil, windows.OPEN_EXISTING, flags|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// mayBeInUse includes "access is denied", which is also what a rename over an open file gets.
func mayBeInUse(err error) bool { return isInUse(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED) }

// isNotImplemented reports whether a file system lacks a call, as Wine 8 does the one by which an [os.Root] deletes.
func isNotImplemented(err error) bool { return errors.Is(err, windows.ERROR_INVALID_FUNCTION) }

// StatusChanged returns when a file was last written, renamed or given other times, or the present if that is not known.
// The time of modification alone would miss an older copy that was moved into the file's place.
func StatusChanged(name string) time.Time {
	var info struct { // FILE_BASIC_INFO
		created, accessed, written, changed windows.Filetime
		attributes                          uint64
	}
	if err := queryFile(name, 0, windows.FileBasicInfo, &info); err != nil {
		return time.Now()
	}
	return time.Unix(0, info.changed.Nanoseconds())
}

// IsAlive reports whether the process with that ID is running. One that has ended
// can still be opened for as long as any program holds a handle to it.
func IsAlive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED) // it is another user's
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing was done with it
	event, err := windows.WaitForSingleObject(process, 0)
	return err != nil || event != windows.WAIT_OBJECT_0
}

// EnableANSI makes a terminal obey ANSI sequences, and reports whether it does. It is for output only.
func EnableANSI(terminal *os.File) bool {
	const wanted = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	console := windows.Handle(terminal.Fd())
	var mode uint32
	if windows.GetConsoleMode(console, &mode) != nil {
		return false
	}
	return mode&wanted == wanted || windows.SetConsoleMode(console, mode|wanted) == nil
}
