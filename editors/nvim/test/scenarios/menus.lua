-- :Fixpack packs applies and skips, skipped takes a skip back, and journal reverts a run that is not the last.
local e = require("editor")
os.remove("shop/policy.toml")
e.start()

local function menu(command, ...)
  return e.pick(function()
    vim.cmd("Fixpack " .. command)
  end, ...)
end

vim.cmd("Fixpack skipped")
e.message("nothing is skipped")
vim.cmd("Fixpack journal")
e.message("the journal is empty")

menu("packs", "app/api.py", "Skip")
e.message("Skipped")
e.holds(e.read(".fixpack/skiplist.json"), "PY_HTTP_SAFETY")
menu("skipped", "PY_HTTP_SAFETY")
e.message("off the skiplist")

for _, name in ipairs({ "api.py", "party.py" }) do
  menu("packs", "app/" .. name, "Apply")
  e.review("app/" .. name)
  e.press("<CR>")
  e.message("Undo")
  e.equal(e.read("app/" .. name), e.want(name))
end
e.equal(#vim.fn.getcompletion("Fixpack revert ", "cmdline"), 2)

menu("journal", "api.py")
e.review("Revert", "-    response = requests.post(url, data=json.dumps(report), timeout=")
e.press("<CR>")
e.on_disk("app/api.py", e.original("app/api.py"))
e.equal(e.read("app/party.py"), e.want("party.py"))

vim.cmd.help()
menu("packs", "app/both.py", "Go to")
e.equal(vim.fn.expand("%:."), "app/both.py")
