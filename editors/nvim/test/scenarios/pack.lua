-- Hovers over a finding, applies its pack, checks the receipt, and reverts.
local e = require("editor")
local findings = { "PY-I101-IMPORT-SORT", unpack(e.PACK) }
e.start()
e.open("app/api.py", findings)

e.go_to("requests.post")
e.press("K")
e.eventually(function()
  local window = vim.b.lsp_floating_preview
  local top = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, 12, false)
  e.holds(table.concat(top, "\n"), "R*", "0.80", "AUTO", "PY_HTTP_SAFETY")
end)

e.holds(e.act("PY_HTTP_SAFETY")[1], "PY_HTTP_SAFETY")
vim.cmd("silent write")
e.equal(e.read("app/api.py"), e.want("api.py"))
e.problems({})
e.equal(#vim.fn.glob(".fixpack/receipts/**/*.json", true, true), 1)

vim.cmd("Fixpack revert")
e.review("Revert run 1", "PY_HTTP_SAFETY")
e.press("<CR>")
e.message("Reverted")
vim.cmd("silent write")
e.equal(e.read("app/api.py"), e.original("app/api.py"))
