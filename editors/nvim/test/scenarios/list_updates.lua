-- The list follows the files without moving the user, leaves other lists alone, and says what it could not check.
local e = require("editor")
e.answer("Not now")
e.start()
e.open("app/api.py", { "PY-I101-IMPORT-SORT", unpack(e.PACK) })
e.list()
e.has_row("^! .*not run", true)
e.press("<Tab>")
e.holds(e.text(), "ruff check")
e.press("q")

local function place()
  local entry = vim.fn.getqflist()[vim.fn.getqflist({ idx = 0 }).idx]
  return { vim.fn.expand("#" .. entry.bufnr .. ":."), vim.fn.getline("."):match("^[^|]*") }
end
vim.fn.search("^other/build.sh", "cw")
e.press("<CR><C-w>p")
vim.fn.search("^other/install.md", "cw")
local before = place()
e.equal(before, { "other/build.sh", "other/install.md" })

-- Unsaved text counts, and so does a file that another program writes.
vim.api.nvim_buf_set_lines(vim.fn.bufnr("app/api.py"), 0, -1, true, {})
e.has_row("api.py", false)
e.equal(place(), before)
e.write("app/added.py", e.original("app/party.py"))
e.has_row("added.py", true)
e.equal(place(), before)

vim.fn.setqflist({ { text = "mine" } })
os.remove("app/added.py")
local client = vim.lsp.get_clients({ name = "fixpack" })[1]
e.eventually(function()
  local params = { command = "fixpack.list", arguments = { { wait = true } } }
  assert(not vim.inspect(assert(client:request_sync("workspace/executeCommand", params))):find("added.py"))
end)
e.holds(e.rows(), "mine")
vim.cmd("silent colder")
e.has_row("added.py", false)

vim.cmd("Fixpack restart")
e.write("app/later.py", e.original("app/party.py"))
e.has_row("later.py", true)
