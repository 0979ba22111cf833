-- A chat answer in a register changes three files once its diff is accepted. A range sees unsaved text.
local e = require("editor")
e.start()
e.open("app/greet.py")

vim.fn.setreg("a", "Here is the change:\n\n```\n" .. e.read("patches/greetings.v4a") .. "```\n")
-- Had q applied the patch, the second try would be refused.
for _, answer in ipairs({ "q", "<CR>" }) do
  vim.cmd("Fixpack patch a")
  e.review('+    return "Welcome')
  e.press(answer)
end
e.message("Patched 3 files")
e.has_row("^app/farewell.py|1| added$", true)
e.has_row("^app/legacy.py|| deleted$", true)
e.equal(e.read("app/greet.py"), e.want("greet.py"))
e.equal(e.read("app/farewell.py"), e.want("farewell.py"))
e.equal(vim.uv.fs_stat("app/legacy.py"), nil)

vim.cmd.edit("other/list.txt")
vim.api.nvim_buf_set_lines(0, 0, 0, true, { "bread" })
e.open("patches/list.v4a")
vim.cmd("1,5Fixpack! patch")
e.message("Patched other/list.txt")
vim.cmd("silent wall")
e.equal(e.read("other/list.txt"), e.want("list.txt"))
