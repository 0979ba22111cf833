-- A save fixes the file on disk, with emoji before the edits and either line end. A second changes nothing.
local e = require("editor")
e.start({ fixOnSave = true })

for name, eol in pairs({ ["lf.py"] = "\n", ["windows.py"] = "\r\n" }) do
  e.write(name, (e.original("app/party.py"):gsub("\n", eol)))
  e.open(name, e.PACK)
  e.saves_twice_as((e.want("party.py"):gsub("\n", eol)))
  e.message(name .. " (guarded")
end
