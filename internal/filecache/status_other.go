//go:build !unix

package filecache

// StatusOf reports false, so that every file is read. On this system Go has only
// the time of modification, which a program that changes a file can set back.
func StatusOf(string) (_ Status, ok bool) { return Status{}, false }
