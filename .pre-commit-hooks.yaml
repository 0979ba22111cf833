- id: fixpack
  name: fixpack
  description: Report risky code in the staged files.
  entry: fixpack analyze
  language: golang
  types_or: [python, pyi, go, javascript, jsx, ts, tsx, java, rust, c, c++, sh, bash, dash, yaml, markdown]
  # fixpack uses every core itself, and a pack can span files.
  require_serial: true

- id: fixpack-apply
  name: fixpack apply
  description: Make the fixes that are decided AUTO in the staged files.
  entry: fixpack apply
  language: golang
  types_or: [python, pyi, go, javascript, jsx, ts, tsx, java, rust, c, c++, sh, bash, dash, yaml, markdown]
  require_serial: true
