-- An edit that Neovim cannot make whole leaves every file and buffer as it was.
local e = require("editor")
e.start()
e.write("latin.py", "x = 'caf\233'\n")
e.write("a.py", "a = 1\n")
e.write("closed.txt", "old\n")
e.open("latin.py")
e.open("a.py")
local UPDATE = "*** Update File: a.py\n@@\n-a = 1\n+a = 2\n*** Update File: closed.txt\n@@\n-old\n+new"

local function nothing_changed()
  e.equal({ e.read("a.py"), e.text(), vim.bo.modified }, { "a = 1\n", "a = 1\n", false })
  e.equal({ e.read("latin.py"), e.read("closed.txt") }, { "x = 'caf\233'\n", "old\n" })
end

e.apply(e.patch(UPDATE, "*** Update File: latin.py", "@@", " x = 'café'", "+y = '→'"))
e.message("latin.py is in latin1")
nothing_changed()

vim.bo.readonly = true
e.apply(e.patch(UPDATE))
e.message("read-only")
nothing_changed()
vim.bo.readonly = false

-- The new file comes last, and at the last moment a file takes the place of its folder.
vim.fn.setreg("a", e.patch(UPDATE, "*** Add File: folder/new.txt", "+new"))
local mkdir = vim.fn.mkdir
---@diagnostic disable-next-line: duplicate-set-field
vim.fn.mkdir = function(...)
  e.write("folder", "")
  return mkdir(...)
end
vim.cmd("Fixpack! patch a")
e.message("did not apply", "folder")
nothing_changed()
vim.fn.mkdir = mkdir

e.apply(e.patch(UPDATE, "*** Update File: latin.py", "@@", " x = 'café'", "+y = 'é'"))
e.message("3 files")
e.equal(e.read("latin.py"), "x = 'caf\233'\ny = '\233'\n")
