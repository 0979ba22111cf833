package system_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// TestCompilesForOtherSystems type-checks the module and its tests for Windows and macOS.
// go vet would need a C compiler for each, and minutes for the grammars.
func TestCompilesForOtherSystems(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("once, on Linux, is enough")
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("it has no goroutines, and the race detector only slows it down")
	}
	for _, system := range []string{"windows", "darwin"} {
		t.Run(system, func(t *testing.T) {
			checked := map[string]*types.Package{"unsafe": types.Unsafe}
			files := token.NewFileSet()
			for _, p := range listPackages(t, system) {
				if checked[p.ImportPath] == nil && !strings.HasSuffix(p.ImportPath, ".test") {
					checked[p.ImportPath] = typeCheck(t, p, files, checked)
				}
			}
		})
	}
}

// A listedPackage is what "go list" says about a package.
type listedPackage struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	Module            struct{ Main bool }
}

// listPackages returns the module's packages and all that they import, each after its imports.
func listPackages(t *testing.T, system string) (packages []listedPackage) {
	list := exec.Command("go", "list", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "./...")
	list.Dir = "../.."
	list.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=1")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// typeCheck reports the errors in one of our packages. Of any other it reads only the declarations.
func typeCheck(t *testing.T, p listedPackage, files *token.FileSet, checked map[string]*types.Package) *types.Package {
	var trees []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		tree, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		trees = append(trees, tree)
	}
	isChecked := p.Module.Main && len(p.CgoFiles) == 0
	config := types.Config{
		FakeImportC:      true,
		IgnoreFuncBodies: !isChecked,
		Importer: importerFunc(func(path string) (*types.Package, error) {
			return checked[cmp.Or(p.ImportMap[path], path)], nil
		}),
		Error: func(err error) {
			if isChecked {
				t.Error(err)
			}
		},
	}
	path, _, _ := strings.Cut(p.ImportPath, " ")       // as in "a/b [a/b.test]"
	result, _ := config.Check(path, files, trees, nil) // each error has gone to config.Error
	return result
}
