-- The plugin attaches to each language, any of which can be switched off, and follows the policy.
local e = require("editor")
e.start({ languages = { javascript = false } })

e.write("other/get.go", 'package p\n\nimport "net/http"\n\nfunc get(url string) { http.Get(url) }\n')
e.open("other/get.go", { "GO-S101-HTTP-NO-TIMEOUT" })
e.open("other/build.sh", { "SH-S101-UNCHECKED-CD" })
e.open("other/config.yaml", { "YAML-E101-DUPLICATE-KEY" })
e.open("other/install.md", { "MD-S101-PIPE-TO-SHELL" })
e.open("other/run.ts", { "JS-Q203-EVAL" })

-- An empty list proves nothing until an answer has come, so ask and wait.
e.open("other/run.js")
local client = vim.lsp.get_clients({ name = "fixpack" })[1]
local params = { textDocument = vim.lsp.util.make_text_document_params() }
e.equal(assert(client:request_sync("textDocument/diagnostic", params, 10000)).result.items, {})

-- Neovim watches no files on Linux.
e.open("other/build.sh", { "SH-S101-UNCHECKED-CD" })
e.write("policy.toml", '[modes]\n"SH-S101" = "off"\n')
e.problems({})
