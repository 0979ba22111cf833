# Tests every change on Linux, macOS and Windows, and attaches the files of a release to a tag.
name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: All tests and linters
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the API is compared with that of an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu packages Chromium only as a snap, so if the image has none, the tests use its Chrome.
      - name: Put a Chromium on PATH
        run: command -v chromium || sudo ln -s "$(command -v google-chrome)" /usr/local/bin/chromium
      - run: .ci/run

  # Most of the other packages' tests start POSIX programs or make symbolic links, and have only ever run on Linux.
  libraries:
    name: Libraries on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go vet ./...
      - run: go test ./analysis/... ./anchors/... ./packs/... ./patch/... ./internal/syntax/... ./internal/text/...
      # These show what Wine cannot: junctions, the real cmd.exe, and the disks of macOS.
      - run: go test ./internal/process ./internal/system
      - run: go test . ./internal/cli ./internal/workspace -run 'Script/^(names|commands)_|PatchCasesOnDisk|OnWindows|Junctions'

  build:
    name: Build the release
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # a development version counts the commits
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # what is released comes from the source alone
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/install-tools release
      - run: .ci/release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          retention-days: 7

  # Go runs the test here, but is not on the PATH of the fixpack that it installs.
  install:
    name: Install on ${{ matrix.runner }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: go test -v ./packaging
        env:
          FIXPACK_DIST: ${{ github.workspace }}/dist
          FIXPACK_REQUIRE_TOOLS: 1

  # The release is a draft, which a person publishes. Nothing goes to PyPI, npm or a marketplace.
  attach:
    name: Attach the files to the tag
    if: github.ref_type == 'tag'
    needs: [linux, libraries, install]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
