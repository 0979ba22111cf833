package linter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
)

// checkFileIgnores takes files in which « and » enclose what IgnoreInFile is to add for a rule. It checks
// that, and that the real tool then reports all that it did before but for that rule. pattern gives the files' names.
func checkFileIgnores(t *testing.T, tool, rule string, config tree, pattern string, sources ...string) {
	t.Helper()
	testenv.Tool(t, tool)
	check := func(texts []string) (findings [][]analysis.Finding) {
		project := tree{}
		var files []linter.File
		for i, src := range texts {
			files = append(files, linter.File{Path: fmt.Sprintf(pattern, i), Text: src, Saved: true})
			project[files[i].Path] = src
		}
		for name, src := range config {
			project[name] = src
		}
		result := mustRun(t, project.write(t), named(tool), files...)
		for _, file := range files {
			findings = append(findings, result.Findings[file.Path])
		}
		return findings
	}
	var before, after []string
	for _, src := range sources {
		head, rest, _ := strings.Cut(src, "«")
		added, tail, _ := strings.Cut(rest, "»")
		before = append(before, head+tail)
		after = append(after, head+added+tail)
	}
	isOfRule := func(f analysis.Finding) bool { return f.Rule == rule }
	left := check(after)
	for i, findings := range check(before) {
		first := slices.IndexFunc(findings, isOfRule)
		if first < 0 {
			t.Errorf("%q has no %s: %v", before[i], rule, rulesOf(findings))
			continue
		}
		edit, ok := linter.IgnoreInFile(findings[first], nil, before[i])
		if got := text.Apply(before[i], []text.Edit{edit}); !ok || got != after[i] {
			t.Errorf("got %v and %q, want %q", ok, got, after[i])
		}
		if got, want := rulesOf(left[i]), rulesOf(slices.DeleteFunc(findings, isOfRule)); !slices.Equal(got, want) {
			t.Errorf("%q has %v, want %v", after[i], got, want)
		}
	}
}

func TestIgnoreInFileForRuff(t *testing.T) {
	const code = "import os\nimport sys\nprint(a)\n"
	checkFileIgnores(t, "ruff", "RUFF-F401", tree{"ruff.toml": `lint.select = ["F", "E402", "E501", "EXE005"]`}, "a%d.py",
		"«# ruff: noqa: F401\n»"+code,
		"\uFEFF«# ruff: noqa: F401\r\n»\"\"\"Doc.\"\"\"\r\nimport os\r\n",
		"#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n«# ruff: noqa: F401\n»"+code,
		"\n# coding: utf-8\n«# ruff: noqa: F401\n»"+code,
		"# Licence.\n# More of it.\n«# ruff: noqa: F401\n»\n"+code,
		"«# ruff: noqa: F401\n»# About the import.\n"+code,
		"# ruff: noqa: E501«, F401»\n"+code,
		"«# ruff: noqa: F401\n»# ruff: noqa: E501  # long URLs\n"+code,
	)
}

func TestIgnoreInFileForESLint(t *testing.T) {
	const code = "var a = 1;\nvar b = a == 2;\n"
	config := tree{"eslint.config.mjs": `export default [{languageOptions: {sourceType: "script"},
		rules: {"no-var": 2, eqeqeq: 2, strict: [2, "global"], "no-warning-comments": 2}}];`}
	checkFileIgnores(t, "eslint", "ESLINT-no-var", config, "a%d.js",
		"«/* eslint-disable no-var */\n\n»\"use strict\";\n"+code,
		"\uFEFF«/* eslint-disable no-var */\r\n\r\n»var a;\r\n",
		"#!/usr/bin/env node\n«/* eslint-disable no-var */\n\n»"+code,
		"/**\n * @jest-environment jsdom\n */\n«\n/* eslint-disable no-var */\n\n»"+code,
		"«/* eslint-disable no-var */\n\n»/** About a. */\n"+code,
		"/* eslint-disable eqeqeq«, no-var» */\n"+code,
		"«/* eslint no-var: \"off\" */\n\n»/* eslint-disable eqeqeq */\nf(a == 1);\n/* eslint-enable */\n"+code,
	)
	checkFileIgnores(t, "eslint", "ESLINT-no-warning-comments", config, "a%d.js",
		"// TODO: a licence\n«\n/* eslint no-warning-comments: \"off\" */\n»\n"+code,
	)
}

func TestIgnoreInFileForShellCheck(t *testing.T) {
	const code = "echo $1\ncd a\necho $2\n"
	checkFileIgnores(t, "shellcheck", "SHELLCHECK-SC2086", nil, "a%d.sh",
		"#!/bin/sh\n«# shellcheck disable=SC2086\n»"+code,
		"«# shellcheck disable=SC2086\n»"+code,
		"#!/bin/sh\n# What it does.\n«# shellcheck disable=SC2086\n»\nf() {\n  echo $1\n}\n"+code,
		"#!/bin/sh\n# shellcheck disable=SC2164«,SC2086»\n"+code,
	)
}

func TestIgnoreInFileForBiome(t *testing.T) {
	const code = "debugger;\nif (a == 1) {\n  debugger;\n}\n"
	const comment = "// biome-ignore-all lint/suspicious/noDebugger: intended\n"
	checkFileIgnores(t, "biome", "BIOME-noDebugger", tree{"biome.json": "{}"}, "a%d.js",
		"«"+comment+"\n»"+code,
		"«"+comment+"\n»\"use client\";\n"+code,
		"\uFEFF«"+strings.ReplaceAll(comment+"\n»"+code, "\n", "\r\n"),
		"#!/usr/bin/env node\n«"+comment+"\n»"+code,
		"// Licence.\n«\n"+comment+"»\n"+code,
	)
	checkFileIgnores(t, "biome", "BIOME-noEmptyBlock", tree{"biome.json": "{}"}, "a%d.css",
		"«/* biome-ignore-all lint/suspicious/noEmptyBlock: intended */\n\n»a {}\nb {}\n",
	)
}

func TestIgnoreInFileForGolangci(t *testing.T) {
	const code = "package a\n\nimport \"os\"\n\nfunc F() {\n\tos.Chdir(\"a\")\n}\n\nfunc g() {\n\tos.Chdir(\"b\")\n}\n"
	config := tree{"go.mod": "module example.com/m\n\ngo 1.22\n", ".golangci.yml": "version: \"2\"\nformatters:\n  enable: [gofmt]\n"}
	checkFileIgnores(t, "golangci-lint", "GOLANGCI-errcheck", config, "p%d/a.go",
		"«//nolint:errcheck\n»"+code,
		"//go:build !never\n\n// Package a does it.«\n//\n//nolint:errcheck»\n"+code,
		"//nolint:unused«,errcheck»\n"+code,
		"/*\npackage b was its name.\n*/\n«//nolint:errcheck\n»"+code,
	)
}
