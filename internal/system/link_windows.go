package system

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// Link makes name lead to the file or folder at target, which is absolute. Most users of Windows may not
// make symlinks. For them a folder gets a junction, and a file a hard link or, on another drive, a copy.
func Link(target, name string) error {
	if _, err := os.Lstat(name); err == nil {
		return &fs.PathError{Op: "link", Path: name, Err: fs.ErrExist}
	}
	// Wine reports success and makes nothing.
	if os.Symlink(target, name) == nil {
		if _, err := os.Lstat(name); err == nil {
			return nil
		}
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return nil // a link that leads nowhere is as good as none
	case info.IsDir():
		return Junction(target, name)
	case os.Link(target, name) == nil:
		return nil
	}
	return copyFile(target, name)
}

// Junction makes name a junction to the folder at target, which is an absolute path on a local drive.
func Junction(target, name string) error {
	if err := os.Mkdir(name, 0o700); err != nil {
		return err
	}
	folder, err := openHandle(name, windows.GENERIC_WRITE, windows.FILE_FLAG_OPEN_REPARSE_POINT)
	if err == nil {
		data := junctionData(target)
		var returned uint32
		err = windows.DeviceIoControl(folder, windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, &returned, nil)
		err = errors.Join(err, windows.CloseHandle(folder))
	}
	if err != nil {
		os.Remove(name)
		return &os.LinkError{Op: "junction", Old: target, New: name, Err: err}
	}
	return nil
}

// junctionData returns the REPARSE_DATA_BUFFER of a junction. It holds the target
// as the kernel spells it and an empty name for display, each ended by a NUL.
func junctionData(target string) []byte {
	names := utf16.Encode([]rune(`\??\` + target + "\x00\x00"))
	size := uint16(2 * len(names))
	header := struct {
		Tag                                                      uint32
		Length, Reserved                                         uint16
		TargetOffset, TargetLength, DisplayOffset, DisplayLength uint16
	}{Tag: windows.IO_REPARSE_TAG_MOUNT_POINT, Length: 8 + size, TargetLength: size - 4, DisplayOffset: size - 2}
	// These fail only for a type with no fixed size.
	data, _ := binary.Append(nil, binary.LittleEndian, header)
	data, _ = binary.Append(data, binary.LittleEndian, names)
	return data
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
