-- Ruff and fixpack both fix on save, and on the same lines.
local e = require("editor")
vim.lsp.config("ruff", { cmd = { "ruff", "server" }, filetypes = { "python" }, root_markers = { "ruff.toml" } })
vim.lsp.enable("ruff")
vim.api.nvim_create_autocmd("BufWritePre", {
  callback = function(event)
    local ruff = vim.lsp.get_clients({ name = "ruff", bufnr = event.buf })[1]
    local params = vim.tbl_extend("error", vim.lsp.util.make_range_params(0, ruff.offset_encoding), {
      context = { only = { "source.fixAll.ruff" }, diagnostics = {} },
    })
    local action = assert(ruff:request_sync("textDocument/codeAction", params, 10000)).result[1]
    local edit = assert(ruff:request_sync("codeAction/resolve", action, 10000)).result.edit
    vim.lsp.util.apply_workspace_edit(edit, ruff.offset_encoding)
  end,
})
e.start({ fixOnSave = true })

e.open("app/both.py", { "PY-I101-IMPORT-SORT", unpack(e.PACK) })
e.eventually(function()
  e.equal(#vim.lsp.get_clients({ bufnr = 0 }), 2)
end)
e.saves_twice_as(e.want("both.py"))
e.eventually(function()
  e.equal(vim.diagnostic.get(0), {})
end)
