-- The list's groupings and its switch for new findings. A range of rows or a heading is applied as one edit.
local e = require("editor")
local get = "import requests\n\n\ndef get(url):\n    return requests.get(url)\n"
local fixed = get:gsub("get%(url%)\n", "get(url, timeout=10)\n")
os.remove("shop/policy.toml")
e.commit()
for _, name in ipairs({ "a.py", "b.py", "c.py" }) do
  e.write(name, get)
end
e.start()

e.equal(vim.fn.getcompletion("Fixpack list ", "cmdline"), { "new", "all", "pack", "file", "rule" })
e.equal(vim.fn.getcompletion("Fixpack list rule ", "cmdline"), { "new", "all" })
e.equal(vim.fn.getcompletion("1,2Fixpack! apply c", "cmdline"), { "checks" })
vim.cmd("Fixpack list new all")
e.message("expected :Fixpack list [new|all] [pack|file|rule]")

e.list("file all")
e.has_row("^app/api.py %(3 findings%)$", true)

e.list("new")
e.equal(vim.fn.line("$"), 3)
e.press("Vja")
e.review("a.py", "b.py")
e.press("<CR>")
e.on_disk("a.py", fixed)
e.on_disk("b.py", fixed)
e.equal(e.read("c.py"), get)
e.has_row("a.py", false)

e.write("d.py", get)
e.list("new rule")
e.has_row("^PY%-S101%-UNSAFE%-HTTP %(2 findings%)$", true)
vim.cmd("%Fixpack! apply")
e.on_disk("c.py", fixed)
e.on_disk("d.py", fixed)
e.has_row("^No new findings.$", true)
e.equal(e.read("app/api.py"), e.original("app/api.py"))
