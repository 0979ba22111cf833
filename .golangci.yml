version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports run down the layers of docs/architecture.md, and never up.
    # Each rule is named for what it forbids, and its files are those that may not import that.
    depguard:
      rules:
        front-ends:
          files: ["!${config-path}/{server,internal/cli,internal/mcpserver}/**", "!${config-path}/main.go", "!$test"]
          deny:
            - pkg: github.com/fixpack/fixpack/server
            - pkg: github.com/fixpack/fixpack/internal/cli
            - pkg: github.com/fixpack/fixpack/internal/mcpserver
        use-cases:
          files: ["!${config-path}/{server,internal/{cli,mcpserver,app}}/**", "!$test"]
          deny:
            - pkg: github.com/fixpack/fixpack/internal/app
        engines:
          files: ["!${config-path}/{server,internal/{cli,mcpserver,app,scan,fix,linter,check,anchorindex}}/**", "!$test"]
          deny:
            - pkg: github.com/fixpack/fixpack/internal/scan
            - pkg: github.com/fixpack/fixpack/internal/fix
            - pkg: github.com/fixpack/fixpack/internal/linter
            - pkg: github.com/fixpack/fixpack/internal/check
            - pkg: github.com/fixpack/fixpack/internal/anchorindex
        # The libraries and the ground have no project, and no disk.
        project:
          files: ["${config-path}/{analysis,packs,patch,anchors,internal/{syntax,text,merge,lazy,parallel,cores,plainjson,fingerprint,rulename,sarif,words,codec}}/**", "!$test"]
          deny:
            - pkg: github.com/fixpack/fixpack/internal/project
            - pkg: github.com/fixpack/fixpack/internal/state
            - pkg: github.com/fixpack/fixpack/internal/git
            - pkg: github.com/fixpack/fixpack/internal/workspace
            - pkg: os
        libraries:
          files: ["${config-path}/internal/{syntax,text,merge,lazy,parallel,cores,plainjson,fingerprint,rulename,sarif,words,codec,process,system}/**", "!$test"]
          deny:
            - pkg: github.com/fixpack/fixpack/analysis
            - pkg: github.com/fixpack/fixpack/packs
            - pkg: github.com/fixpack/fixpack/patch
            - pkg: github.com/fixpack/fixpack/anchors
        # What can be done at a selection does not depend on how LSP spells it.
        protocol:
          files: ["${config-path}/server/internal/{action,session,patchdoc,overview}/**", "!$test"]
          deny:
            - pkg: go.lsp.dev/protocol
        # All calls into C are in one package. depguard cannot see import "C", so .ci/run checks that.
        tree-sitter:
          files: ["!${config-path}/internal/syntax/treesitter/**", "!$test"]
          deny:
            - pkg: github.com/smacker/go-tree-sitter
    errcheck:
      # A bufio.Writer keeps its first error for Flush to return.
      exclude-functions: ["(*bufio.Writer).WriteString", "(*bufio.Writer).WriteByte"]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Errors from Close, Fprintf and the like, which nobody can act on.
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
