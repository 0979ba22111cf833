version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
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
