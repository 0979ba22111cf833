-- An edit of several files saves those that had no unsaved changes, with no fix or formatter, and lists them.
local e = require("editor")
e.start({ fixOnSave = true })
vim.api.nvim_create_autocmd("BufWritePre", { command = "call append(0, '# formatted')" })
e.open("app/greet.py")
e.press("Go<C-u>half = <Esc>")
local unsaved = vim.api.nvim_get_current_buf()
e.open("app/api.py", { "PY-I101-IMPORT-SORT", unpack(e.PACK) })

-- Files with no buffer keep every byte that the patch does not name.
e.write(".editorconfig", "[*.txt]\nend_of_line = lf\n")
local closed = {
  ["windows.txt"] = "\239\187\191é😀 old\r\nb\r\n",
  ["mixed.txt"] = "a\r\né😀 old\nb\r\n",
  ["unended.txt"] = "a\né😀 old",
}
local lines = { "*** Update File: app/api.py", "-    return response.status_code", "+    return response.ok" }
vim.list_extend(lines, { "*** Update File: app/greet.py", "-def greet(name):", "+def hail(name):" })
for name, content in pairs(closed) do
  e.write(name, content)
  vim.fn.setfperm(name, "rwxr-x---")
  vim.list_extend(lines, { "*** Update File: " .. name, "-é😀 old", "+é😀 new" })
end
e.apply(e.patch(unpack(lines)))
e.message("5 files", "Show", "Undo")

e.equal(e.read("app/api.py"), (e.original("app/api.py"):gsub("status_code", "ok")))
e.equal(vim.bo.modified, false)
e.equal(e.read("app/greet.py"), e.original("app/greet.py"))
e.holds(e.text(unsaved), "def hail", "half = ")
for name, content in pairs(closed) do
  e.equal(e.read(name), (content:gsub("old", "new")))
  e.equal(vim.fn.getfperm(name), "rwxr-x---")
end
e.has_row("^app/api.py|11| changed$", true)
e.has_row("^app/greet.py|1| changed, not saved$", true)
e.equal(vim.fn.expand("%"), "app/api.py")

vim.cmd("Fixpack more undo")
e.review("Revert")
e.press("<CR>")
e.message("Reverted")
e.equal(e.read("app/api.py"), e.original("app/api.py"))
e.holds(e.text(unsaved), "def greet", "half = ")
for name, content in pairs(closed) do
  e.equal(e.read(name), content)
end

-- If one file cannot take its change, none does.
vim.bo[unsaved].modifiable = false
e.apply(e.patch(unpack(lines)))
e.message("modifiable")
e.equal(e.read("app/api.py"), e.original("app/api.py"))
e.equal(e.read("unended.txt"), closed["unended.txt"])

-- What another program has written is not saved over.
vim.bo[unsaved].modifiable = true
local theirs = e.original("app/api.py") .. "# theirs\n"
e.write("app/api.py", theirs)
e.apply(e.patch(unpack(lines)))
e.message("app/api.py has changed")
e.apply(e.patch(unpack(lines)))
e.message("5 files")
e.equal(e.read("app/api.py"), (theirs:gsub("status_code", "ok")))
