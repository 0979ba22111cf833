-- When an edit that touches an open file is saved, each of its files ends as the patch says.
local e = require("editor")
local UNENDED = "\\ No newline at end of file\n"
e.start()

-- The file before, the lines of its hunk, and the file after. A name that starts with "open" gets a buffer.
local cases = {
  ["open_unended.py"] = { "a = 1\nb = 2", "@@ -1,1 +1,1 @@\n-a = 1\n+a = 3\n", "a = 3\nb = 2" },
  ["open_windows.py"] = { "a = 1\r\n", "@@ -1,1 +1,2 @@\n a = 1\n+b = 2\n", "a = 1\r\nb = 2\r\n" },
  ["open_bom.py"] = { "\239\187\191a = 1\n", "@@ -1,1 +1,1 @@\n-a = 1\n+a = 2\n", "\239\187\191a = 2\n" },
  ["open_empty.py"] = { "", "@@ -0,0 +1,1 @@\n+a = 1\n", "a = 1\n" },
  ["open_emptied.py"] = { "a = 1\n", "@@ -1,1 +0,0 @@\n-a = 1\n", "" },
  ["longer.txt"] = { "a\r\n", "@@ -1,1 +1,2 @@\n a\n+b\n", "a\r\nb\r\n" },
  ["shorter.txt"] = { "a\nb\n", "@@ -1,2 +1,1 @@\n a\n-b\n", "a\n" },
  ["ended.txt"] = { "a", "@@ -1,1 +1,1 @@\n-a\n" .. UNENDED .. "+b\n", "b\n" },
  ["unended.txt"] = { "a\n", "@@ -1,1 +1,1 @@\n-a\n+b\n" .. UNENDED, "b" },
  ["new.txt"] = { nil, "@@ -0,0 +1,1 @@\n+a\n" .. UNENDED, "a" },
}
local patch = ""
for name, case in pairs(cases) do
  if case[1] then
    e.write(name, case[1])
  end
  if vim.startswith(name, "open") then
    vim.cmd.edit(name)
    e.eventually(function()
      e.equal(#vim.lsp.get_clients({ bufnr = 0 }), 1)
    end)
  end
  patch = patch .. ("--- %s\n+++ b/%s\n%s"):format(case[1] and "a/" .. name or "/dev/null", name, case[2])
end

e.apply(patch)
e.message("10 files")
for name, case in pairs(cases) do
  e.equal(e.read(name), case[3])
end
vim.cmd("Fixpack! revert")
e.message("Reverted")
for name, case in pairs(cases) do
  e.on_disk(name, case[1])
end
