-- An ambiguous patch is refused, and lands from its lens once a quick fix has pinned it.
local e = require("editor")
e.start()
e.open("patches/ambiguous.v4a", { "ambiguous" })
vim.cmd.syntax("on")
e.holds(vim.fn.synIDattr(vim.fn.synID(5, 1, 1), "name"), "v4a")

vim.cmd("Fixpack! patch")
e.message("fits 2 places", "class User", "class Order")
e.equal(e.read("app/models.py"), e.original("app/models.py"))

e.go_to("return True")
e.act("class Order")
e.problems({})
local newer = vim.fn.has("nvim-0.12") == 1
vim.lsp.codelens[newer and "enable" or "refresh"]()
e.eventually(function()
  e.equal(#vim.lsp.codelens.get(newer and { bufnr = 0 } or 0), 2)
end)
vim.cmd("1")
e.pick(vim.lsp.codelens.run, "Apply patch")
e.message("Patched app/models.py")
vim.cmd("silent wall")
e.equal(e.read("app/models.py"), e.want("models.py"))
