package packaging_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const notices = "THIRD-PARTY-NOTICES.txt"

// wheelPlatforms is the last part of the name of each target's wheel.
var wheelPlatforms = map[target]string{
	{"linux", "amd64"}:   "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	{"linux", "arm64"}:   "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	{"darwin", "amd64"}:  "macosx_12_0_x86_64",
	{"darwin", "arm64"}:  "macosx_12_0_arm64",
	{"windows", "amd64"}: "win_amd64",
	{"windows", "arm64"}: "win_arm64",
}

func TestChecksumsCoverEveryFile(t *testing.T) {
	r := openRelease(t)
	paths, _ := filepath.Glob(filepath.Join(r.dir, "fixpack*"))
	for _, path := range paths {
		holds(t, read(t, filepath.Join(r.dir, "SHA256SUMS")), fmt.Sprintf("%x  %s\n", sha256.Sum256(read(t, path)), filepath.Base(path)))
	}
}

// This reads the files of every target that was built, and runs none.
func TestEachPackageHoldsTheBinaryItsVersionAndTheNotices(t *testing.T) {
	r := openRelease(t)
	built := 0
	for to := range wheelPlatforms {
		if _, err := os.Stat(r.archive(to)); err != nil {
			continue
		}
		built++
		t.Run(to.os+"-"+to.arch, func(t *testing.T) {
			t.Parallel()
			binary := checkArchive(t, r, to)
			checkBinary(t, to, binary)
			checkExtension(t, r, to, binary)
			checkWheel(t, r, to, binary)
			checkNpmPackages(t, r, to, binary)
		})
	}
	if built == 0 {
		t.Fatalf("%s has no archive", r.dir)
	}
}

// checkArchive returns the binary, which the other packages must hold too.
func checkArchive(t *testing.T, r release, to target) []byte {
	files, top := unpack(t, r.archive(to)), r.folder(to)+"/"
	binary := files[top+to.program()].data
	holds(t, binary, "v"+r.version)
	isProgram(t, files[top+to.program()], binary)
	holds(t, files[top+notices].data, "The Go Authors", "github.com/spf13/cobra@", "Max Brunsfeld", "Unicode, Inc.")
	holds(t, files[top+notices].data, map[string]string{"linux": "== musl ==", "darwin": "Zig", "windows": "== mingw-w64 =="}[to.os])
	holds(t, files[top+"completions/fixpack.bash"].data, "complete -o default")
	holds(t, files[top+"completions/_fixpack"].data, "#compdef fixpack")
	holds(t, files[top+"completions/fixpack.fish"].data, "complete -c fixpack")
	holds(t, files[top+"completions/fixpack.ps1"].data, "Register-ArgumentCompleter")
	return binary
}

func checkExtension(t *testing.T, r release, to target, binary []byte) {
	files := unpack(t, filepath.Join(r.dir, "fixpack-"+r.version+"-"+to.node()+".vsix"))
	isProgram(t, files["extension/dist/"+to.program()], binary)
	holds(t, files["extension.vsixmanifest"].data, `Version="`+r.version+`"`, `TargetPlatform="`+to.node()+`"`)
	holds(t, files["extension/package.json"].data, `"version": "`+r.version+`"`)
	holds(t, files["extension/dist/"+notices].data, "The Go Authors", "== vscode-languageclient ==")
}

func checkWheel(t *testing.T, r release, to target, binary []byte) {
	version := strings.Replace(r.version, "-dev.", ".dev", 1)
	name := "fixpack-" + version
	files := unpack(t, filepath.Join(r.dir, name+"-py3-none-"+wheelPlatforms[to]+".whl"))
	isProgram(t, files[name+".data/scripts/"+to.program()], binary)
	holds(t, files[name+".dist-info/METADATA"].data, "\nVersion: "+version+"\n")
	holds(t, files[name+".dist-info/licenses/"+notices].data, "The Go Authors")
	record := name + ".dist-info/RECORD"
	for path, file := range files {
		if sum := sha256.Sum256(file.data); path != record {
			holds(t, files[record].data, fmt.Sprintf("%s,sha256=%s,%d", path, base64.RawURLEncoding.EncodeToString(sum[:]), len(file.data)))
		}
	}
}

func checkNpmPackages(t *testing.T, r release, to target, binary []byte) {
	files := unpack(t, r.npmBinary(to))
	isProgram(t, files["package/"+to.program()], binary)
	system, processor, _ := strings.Cut(to.node(), "-")
	holds(t, files["package/package.json"].data, `"version": "`+r.version+`"`, `"os": ["`+system+`"]`, `"cpu": ["`+processor+`"]`)
	holds(t, files["package/"+notices].data, "The Go Authors")
	launcher := unpack(t, r.npmLauncher())["package/package.json"].data
	holds(t, launcher, `"version": "`+r.version+`"`, `"@fixpack/cli-`+to.node()+`": "`+r.version+`"`)
}

func holds(t *testing.T, data []byte, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !bytes.Contains(data, []byte(part)) {
			t.Errorf("%q is missing from %.200q", part, data)
		}
	}
}

func isProgram(t *testing.T, file member, binary []byte) {
	t.Helper()
	if file.mode.Perm() != 0o755 || !bytes.Equal(file.data, binary) {
		t.Errorf("got %d bytes with mode %v, want the binary's %d with -rwxr-xr-x", len(file.data), file.mode, len(binary))
	}
}
