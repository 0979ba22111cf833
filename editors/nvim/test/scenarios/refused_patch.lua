-- Edit Patch opens a refused patch from a register, where a quick fix chooses its place. An example gets only a hint.
local e = require("editor")
e.start()
e.open("app/greet.py")

e.apply("app/models.py\n<<<<<<< SEARCH\n        return True\n=======\n        return self.total > 0\n>>>>>>> REPLACE\n")
e.message("2 places", "Edit Patch")
vim.cmd("Fixpack more edit-patch")
e.problems({ "ambiguous" })
e.go_to("return True")
e.act("Order")
e.problems({})
vim.cmd("Fixpack! patch")
e.on_disk("app/models.py", e.want("models.py"))

e.write(
  "guide.md",
  "A patch looks like this:\n\n```\n" .. e.patch("*** Update File: path/to/file.py", "-a", "+b") .. "```\n"
)
vim.cmd.split()
e.open("guide.md", { "missing" })
e.equal(vim.diagnostic.get(0)[1].severity, vim.diagnostic.severity.HINT)
local client = vim.lsp.get_clients({ name = "fixpack", bufnr = 0 })[1]
local params = { textDocument = vim.lsp.util.make_text_document_params() }
e.equal(assert(client:request_sync("textDocument/codeLens", params, 10000)).result, {})
