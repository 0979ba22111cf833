-- A patch that moves a file can be reverted and applied again. The window follows, and unsaved text stays unsaved.
local e = require("editor")
e.start()
e.open("app/greet.py")
local move = e.patch(
  "*** Update File: app/greet.py",
  "*** Move to: lib/hello.py",
  '-    return "Hello " + name',
  '+    return "Welcome, " + name'
)

for _ = 1, 2 do
  e.apply(move)
  e.message("lib/hello.py")
  e.equal(
    { e.read("lib/hello.py"), vim.fn.expand("%:."), vim.bo.modified },
    { e.want("greet.py"), "lib/hello.py", false }
  )
  e.on_disk("app/greet.py", nil)

  vim.cmd("Fixpack! revert")
  e.message("Reverted")
  e.equal({ e.read("app/greet.py"), vim.fn.expand("%:.") }, { e.original("app/greet.py"), "app/greet.py" })
  e.on_disk("lib/hello.py", nil)
end

vim.api.nvim_buf_set_lines(0, -1, -1, true, { "# mine" })
e.apply(move)
e.message("lib/hello.py")
e.equal(e.read("lib/hello.py"), e.original("app/greet.py"))
e.saves_twice_as(e.want("greet.py") .. "# mine\n")

-- The server does not know of these buffers, and writes the disk itself.
vim.cmd.edit("other/list.txt")
e.apply(e.read("patches/list.v4a"))
e.message("other/list.txt")
e.equal(e.text(), "milk\nbrown eggs\n")
e.apply(e.patch("*** Delete File: other/list.txt"))
e.message("other/list.txt")
e.equal(vim.fn.bufloaded("other/list.txt"), 0)
