package syntax

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// These tests hold the lists of languages that are kept outside Go to the registry.

func readFromRoot(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(path.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readJSON(t *testing.T, name string, into any) {
	t.Helper()
	if err := json.Unmarshal(readFromRoot(t, name), into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// submatch returns the first group of a pattern that the file must match.
func submatch(t *testing.T, name, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindSubmatch(readFromRoot(t, name))
	if match == nil {
		t.Fatalf("%s has nothing that matches %s", name, pattern)
	}
	return string(match[1])
}

func namesOf(test func(*Language) bool) (names []string) {
	for _, l := range languages {
		if test(l) {
			names = append(names, l.Name)
		}
	}
	return names
}

func anyLanguage(*Language) bool { return true }

func keysOf(m map[string]any) []string { return slices.Collect(maps.Keys(m)) }

func checkList(t *testing.T, list string, got, want []string) {
	t.Helper()
	for _, name := range want {
		if !slices.Contains(got, name) {
			t.Errorf("%s lacks %s", list, name)
		}
	}
	for _, name := range got {
		if !slices.Contains(want, name) {
			t.Errorf("%s has %s, which the registry does not", list, name)
		}
	}
}

// checkEditorIDs compares by extension, because editors differ in their IDs: VS Code's "shellscript" is Neovim's "sh".
func checkEditorIDs(t *testing.T, list string, ids []string) {
	t.Helper()
	patchesAndPolicy := []string{"v4a", "diff", "toml"}
	var reached []string
	for _, id := range ids {
		family, _, _ := strings.Cut(id, ".") // as in "yaml.github"
		extension := ExtensionForEditorID(family)
		if extension == "" && !slices.Contains(patchesAndPolicy, id) {
			t.Errorf("%s has %s, which the registry does not", list, id)
		}
		if family == id {
			reached = append(reached, extension)
		}
	}
	for _, l := range languages {
		for id, extension := range l.EditorIDs {
			if !slices.Contains(reached, extension) {
				t.Errorf("%s lacks %s, or another ID for %s", list, id, extension)
			}
		}
	}
}

func TestEntriesAreConsistent(t *testing.T) {
	for _, l := range languages {
		if len(l.EditorIDs) == 0 {
			t.Errorf("%s has no editor ID", l.Name)
		}
		for id, extension := range l.EditorIDs {
			if Detect("a"+ExtensionForEditorID(id), "") != l {
				t.Errorf("the editor ID %s, or its extension %s, does not lead to %s", id, extension, l.Name)
			}
		}
	}
	for _, fileType := range FileTypes() {
		for _, extension := range slices.Concat(fileType.Extensions, fileType.RareExtensions, slices.Collect(maps.Keys(fileType.dots))) {
			if FileTypeOf("a"+extension) != fileType {
				t.Errorf("%s is not in the Extensions of its type, or is in those of another too", extension)
			}
		}
	}
}

func TestSchemaListsEveryLanguage(t *testing.T) {
	var schema struct {
		Properties struct {
			Languages struct{ Properties map[string]any }
			Rules     struct {
				Items struct {
					Properties struct{ Language struct{ Enum []string } }
				}
			}
		}
	}
	readJSON(t, "docs/policy.schema.json", &schema)
	checkList(t, "the schema's [languages]", keysOf(schema.Properties.Languages.Properties), namesOf(anyLanguage))
	checkList(t, "the schema's rule language", schema.Properties.Rules.Items.Properties.Language.Enum, namesOf((*Language).HasScopes))
}

func TestVSCodeListsEveryLanguage(t *testing.T) {
	var manifest struct {
		ActivationEvents []string
		Contributes      struct {
			Configuration struct {
				Properties struct {
					Languages struct{ Default, Properties map[string]any } `json:"fixpack.languages"`
				}
			}
		}
	}
	readJSON(t, "editors/vscode/package.json", &manifest)
	setting := manifest.Contributes.Configuration.Properties.Languages
	checkList(t, "the default of fixpack.languages", keysOf(setting.Default), namesOf(anyLanguage))
	checkList(t, "the properties of fixpack.languages", keysOf(setting.Properties), namesOf(anyLanguage))

	var ids []string
	for _, event := range manifest.ActivationEvents {
		if id, ok := strings.CutPrefix(event, "onLanguage:"); ok {
			ids = append(ids, id)
		}
	}
	checkEditorIDs(t, "activationEvents", ids)

	// The extension's source needs no list for as long as it sends every document to the server.
	if selector := submatch(t, "editors/vscode/src/client.ts", `documentSelector: \[([^\]]*)\]`); strings.Contains(selector, "language") {
		t.Errorf("the documentSelector picks by language: %s", selector)
	}
}

func TestNeovimListsEveryLanguage(t *testing.T) {
	list := submatch(t, "editors/nvim/lsp/fixpack.lua", `filetypes = \{([^}]*)\}`)
	var ids []string
	for _, quoted := range regexp.MustCompile(`"([^"]+)"`).FindAllStringSubmatch(list, -1) {
		ids = append(ids, quoted[1])
	}
	checkEditorIDs(t, "filetypes", ids)
}

func TestPreCommitHooksTakeEveryLanguage(t *testing.T) {
	manifest := readFromRoot(t, ".pre-commit-hooks.yaml")
	var hooks []struct{ ID, Entry, Files string }
	if err := yaml.Unmarshal(manifest, &hooks); err != nil || len(hooks) != 4 {
		t.Fatalf("%d hooks, %v", len(hooks), err)
	}
	want := map[string]bool{"deploy": true, "v1.2/deploy": true, "A.PY": true, "a.json": false, "a.py.orig": false}
	for _, language := range languages {
		for _, extension := range language.Extensions {
			want["src/a"+extension] = true
		}
	}
	for _, hook := range hooks {
		if !strings.HasSuffix(hook.Entry, " --force-exclude") {
			t.Errorf("%s would check vendored code and test data", hook.ID)
		}
		files := regexp.MustCompile(hook.Files)
		for name, taken := range want {
			if files.MatchString(name) != taken {
				t.Errorf("%s takes %s: got %v, want %v", hook.ID, name, !taken, taken)
			}
		}
	}
}
