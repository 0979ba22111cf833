-- The list covers closed files, best first, and its rows can be previewed, applied and skipped.
local e = require("editor")
os.remove("shop/policy.toml")
e.start()
e.list()

local scores = {}
for score in e.rows():gmatch("| +(%d%.%d%d) ") do
  table.insert(scores, tonumber(score))
end
assert(#scores > 5, e.rows())
for index = 2, #scores do
  assert(scores[index - 1] >= scores[index], e.rows())
end
e.has_row("^app/api.py|%d+| +0.80 AUTO +PY_HTTP_SAFETY in publish %(3 findings%)$", true)

vim.fn.search([[api.py.*PY_HTTP_SAFETY]], "cw")
e.press("<Tab>")
e.has_row("^app/api.py|10| +└ .*PY%-S201", true)
e.press("j<Tab>")
e.has_row("└", false)
local line = tonumber(vim.fn.getline("."):match("|(%d+)|"))
e.press("<CR>")
e.equal({ vim.fn.expand("%:."), vim.fn.line(".") }, { "app/api.py", line })

-- A file on the screen is changed at once, and left to be saved. The row goes.
vim.cmd("Fixpack apply")
e.has_row("api.py.*PY_HTTP_SAFETY", false)
e.equal(e.read("app/api.py"), e.original("app/api.py"))
vim.cmd("silent write")
e.equal(e.read("app/api.py"), e.want("api.py"))

-- Any other is reviewed first.
vim.cmd.copen()
vim.fn.search([[party.py.*PY_HTTP_SAFETY]], "cw")
local row = vim.fn.getline(".")
local next_row = vim.fn.getline(vim.fn.line(".") + 1)
e.press("p")
e.review("app/party.py", "timeout=")
e.press("q")
e.equal(vim.fn.getline("."), row)
e.press("p")
e.review("app/party.py")
vim.cmd.quit()
vim.cmd.wincmd("b")
e.eventually(function()
  e.equal(vim.api.nvim_win_get_height(0), 10)
end)
e.press("a")
e.review("app/party.py", "timeout=")
e.equal(e.read("app/party.py"), e.original("app/party.py"))
e.press("<CR>")
e.on_disk("app/party.py", e.want("party.py"))
e.has_row("party.py", false)
e.equal(vim.fn.getline("."), next_row)

vim.fn.search([[both.py.*PY_HTTP_SAFETY]], "cw")
e.press("s")
e.message("Skipped", "Unskip")
e.has_row("both.py.*PY_HTTP_SAFETY", false)
vim.cmd("Fixpack more unskip")
e.has_row("both.py.*PY_HTTP_SAFETY", true)

-- Another list in the same window gets none of the keys.
vim.fn.setqflist({ { text = "mine" } })
e.equal({ vim.fn.maparg("a", "n"), vim.wo.winbar }, { "", "" })
vim.cmd("Fixpack apply")
e.message(":Fixpack list")
