-- In a terminal of 80 by 24, no message waits for <Enter>, and a review has room beside the list.
local e = require("editor")
local terminal = require("terminal")
os.remove("shop/policy.toml")
terminal.start("app/party.py", { fixOnSave = true })
terminal.shows("W ") -- the sign of a diagnostic

-- With a slow formatter, the message of the fix comes while the write is still going on.
terminal.type(":autocmd BufWritePre * ++once lua vim.wait(1500)\r:w\r")
e.on_disk("app/party.py", e.want("party.py"))
terminal.shows("app/party.py  ", "[:Fixpack more") -- the status line has lost its [+]
terminal.type("u:w\r")
e.on_disk("app/party.py", e.original("app/party.py"))
terminal.shows("written")

terminal.type(":call setreg('a', readfile('patches/ambiguous.v4a'))\r:Fixpack! patch a\r")
terminal.shows("… [:Fixpack more]")
terminal.type(":Fixpack more\r")
terminal.shows("1: Edit Patch", "2: Details")
terminal.type("2\r")
terminal.shows("class User", "class Order", "q Close")

terminal.type("q:Fixpack list\r")
terminal.shows("p Preview", "<Tab> Pack's findings", "PY_HTTP_SAFETY in publish (3 findings)")
terminal.type("/api.py.*SAFETY\rp")
terminal.shows("<Enter> Apply", "q Discard", "Fix 3 findings in app/api.py", "+import json")
terminal.type("\r")
terminal.shows("[:Fixpack more", "p Preview")
e.equal(e.read("app/api.py"), e.want("api.py"))

terminal.type(":Fixpack journal\r")
terminal.shows("Revert which change?")
terminal.type("1\r")
terminal.shows("<Enter> Revert")
terminal.type("\r")
terminal.shows("Reverted")
e.equal(e.read("app/api.py"), e.original("app/api.py"))
