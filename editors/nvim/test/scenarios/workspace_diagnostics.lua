-- Closed files get diagnostics. Opening, closing, fixing and deleting one leaves none doubled and none behind.
local e = require("editor")
os.remove("shop/policy.toml")

local function has_problems(path, count)
  e.eventually(function()
    e.equal(#vim.diagnostic.get(vim.fn.bufadd(path)), count)
  end)
end

local function set(is_on)
  local client = vim.lsp.get_clients({ name = "fixpack" })[1]
  client.settings = { fixpack = { workspaceDiagnostics = is_on } }
  client:notify("workspace/didChangeConfiguration", { settings = client.settings })
end

local function follow_a_file(path)
  e.write(path, e.original("app/party.py"))
  has_problems(path, 2)
  e.open(path, e.PACK)
  vim.cmd("Fixpack fixall")
  e.problems({})
  vim.cmd("bdelete!")
  has_problems(path, 2)
  e.write(path, e.want("party.py"))
  has_problems(path, 0)
  e.write(path, e.original("app/party.py"))
  has_problems(path, 2)
  os.remove(path)
  has_problems(path, 0)
end

e.start({ workspaceDiagnostics = true })
e.open("other/build.sh", { "SH-S101-UNCHECKED-CD" })
has_problems("app/api.py", 3)
follow_a_file("first.py")
e.write("policy.toml", '[modes]\n"SH-S101" = "off"\n"PY-I101" = "off"\n')
has_problems("other/build.sh", 0)
has_problems("app/api.py", 2)

vim.lsp.config("fixpack", { settings = { fixpack = { workspaceDiagnostics = false } } })
vim.cmd("Fixpack restart")
has_problems("app/api.py", 0)

-- Switched on later, Neovim 0.12 pulls for open files while the server pushes for closed ones.
e.open("app/party.py", e.PACK)
set(true)
has_problems("app/api.py", 2)
follow_a_file("second.py")
set(false)
has_problems("app/api.py", 0)
has_problems("app/party.py", 2)
