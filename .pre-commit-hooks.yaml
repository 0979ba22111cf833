# `files` names every extension that fixpack knows, and files with none, which may be
# scripts. pre-commit's own file types lack some of these.
- id: fixpack
  name: fixpack
  description: Report risky code in the staged files.
  entry: fixpack analyze --all-findings --force-exclude
  language: golang
  types: [text]
  files: '(?i)(\.(py[iw]?|go|[cm]?[jt]s|[jt]sx|java|rs|[ch]|[ch]pp|[ch]xx|cc|hh|c\+\+|sh|bash|ya?ml|md|markdown)|(^|/)[^./]+)$'
  exclude: '(^|/)vendor/'
  # fixpack uses every core itself, and a pack can span files.
  require_serial: true

- id: fixpack-apply
  name: fixpack apply
  description: Make the fixes that are decided AUTO in the staged files.
  entry: fixpack apply --all-findings --force-exclude
  language: golang
  types: [text]
  files: '(?i)(\.(py[iw]?|go|[cm]?[jt]s|[jt]sx|java|rs|[ch]|[ch]pp|[ch]xx|cc|hh|c\+\+|sh|bash|ya?ml|md|markdown)|(^|/)[^./]+)$'
  exclude: '(^|/)vendor/'
  require_serial: true

# These two leave alone the findings that HEAD has.
- id: fixpack-new
  name: fixpack (new findings)
  description: Report the risky code that this commit adds.
  entry: fixpack analyze --new-since HEAD --force-exclude
  language: golang
  types: [text]
  files: '(?i)(\.(py[iw]?|go|[cm]?[jt]s|[jt]sx|java|rs|[ch]|[ch]pp|[ch]xx|cc|hh|c\+\+|sh|bash|ya?ml|md|markdown)|(^|/)[^./]+)$'
  exclude: '(^|/)vendor/'
  require_serial: true

- id: fixpack-apply-new
  name: fixpack apply (new findings)
  description: Make the fixes that are decided AUTO in the code that this commit adds.
  entry: fixpack apply --new-since HEAD --force-exclude
  language: golang
  types: [text]
  files: '(?i)(\.(py[iw]?|go|[cm]?[jt]s|[jt]sx|java|rs|[ch]|[ch]pp|[ch]xx|cc|hh|c\+\+|sh|bash|ya?ml|md|markdown)|(^|/)[^./]+)$'
  exclude: '(^|/)vendor/'
  require_serial: true
