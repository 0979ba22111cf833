-- The rest of :Fixpack, its completion, the health check and the help page.
local e = require("editor")
local findings = { "PY-I101-IMPORT-SORT", unpack(e.PACK) }
e.start()
e.open("app/api.py", findings)
e.equal(vim.fn.getcompletion("Fixpack pa", "cmdline"), { "packet", "packs", "patch" })

-- A packet without the findings of a linter that is on would read as clean.
vim.cmd("Fixpack packet")
e.message("were not run")
e.holds(e.details(), "ruff in shop")
os.remove("shop/policy.toml")
vim.cmd("Fixpack packet")
e.message("wrote fix-packet.json")
e.holds(e.read("fix-packet.json"), e.PACK[1])

vim.cmd("Fixpack compact")
e.message("shown as written")

local first = vim.lsp.get_clients({ name = "fixpack" })[1].id
vim.cmd("Fixpack restart")
e.eventually(function()
  assert(vim.lsp.get_clients({ name = "fixpack", bufnr = 0 })[1].id > first)
end)
e.problems(findings)

vim.cmd("Fixpack fixall")
e.problems({})
vim.cmd("silent write")
e.equal(e.read("app/api.py"), e.want("api.py"))

vim.cmd("silent checkhealth fixpack")
e.eventually(function()
  e.holds(e.text(), "OK fixpack ", "OK running in")
end)
vim.cmd.help("fixpack-settings")
e.holds(e.text(), "fixOnSave")
vim.cmd("Fixpack log")
e.equal(vim.fn.expand("%:t"), "lsp.log")
