// Package packaging_test tests the files that .ci/release has built. FIXPACK_DIST names their folder.
package packaging_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A release is the folder that .ci/release has filled.
type release struct {
	dir, version string
}

// A target is a system and a processor, as Go names them.
type target struct {
	os, arch string
}

func openRelease(t *testing.T) release {
	t.Helper()
	dir := os.Getenv("FIXPACK_DIST")
	if dir == "" {
		t.Skip("run .ci/release, and set FIXPACK_DIST to the absolute path of dist")
	}
	launcher := regexp.MustCompile(`(?m) fixpack-(\d\S*)\.tgz$`).FindSubmatch(read(t, filepath.Join(dir, "SHA256SUMS")))
	if launcher == nil {
		t.Fatal("SHA256SUMS does not list the npm package, whose name gives the version")
	}
	return release{dir, string(launcher[1])}
}

// node returns the target's name in npm and VS Code.
func (to target) node() string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(to.os + "-" + to.arch)
}

func (to target) program() string {
	if to.os == "windows" {
		return "fixpack.exe"
	}
	return "fixpack"
}

// folder returns the name of the folder in a target's archive.
func (r release) folder(to target) string {
	return "fixpack-" + r.version + "-" + to.os + "-" + to.arch
}

func (r release) archive(to target) string {
	if to.os == "windows" {
		return filepath.Join(r.dir, r.folder(to)+".zip")
	}
	return filepath.Join(r.dir, r.folder(to)+".tar.gz")
}

func (r release) npmLauncher() string { return filepath.Join(r.dir, "fixpack-"+r.version+".tgz") }

func (r release) npmBinary(to target) string {
	return filepath.Join(r.dir, "fixpack-cli-"+to.node()+"-"+r.version+".tgz")
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A member is a file in an archive or a package.
type member struct {
	mode fs.FileMode
	data []byte
}

// unpack returns the files of a zip file or a compressed tar file, by their paths.
func unpack(t *testing.T, path string) map[string]member {
	t.Helper()
	if strings.HasSuffix(path, "gz") {
		return unpackTar(t, path)
	}
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	members := map[string]member{}
	for _, file := range archive.File {
		if file.Mode().IsRegular() {
			data, err := fs.ReadFile(archive, file.Name)
			check(t, err)
			members[file.Name] = member{file.Mode(), data}
		}
	}
	return members
}

func unpackTar(t *testing.T, path string) map[string]member {
	t.Helper()
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	plain, err := gzip.NewReader(file)
	check(t, err)
	archive := tar.NewReader(plain)
	members := map[string]member{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return members
		}
		check(t, err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(archive)
			check(t, err)
			members[header.Name] = member{header.FileInfo().Mode(), data}
		}
	}
}
