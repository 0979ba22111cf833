-- A rule is ignored in one file, and another is turned off in a policy that the action has to make.
local e = require("editor")
e.start()
e.open("app/party.py", e.PACK)

e.go_to("requests.post")
e.act("Ignore " .. e.PACK[1] .. " in this file")
e.problems({ e.PACK[2] })

e.go_to("subprocess.run")
e.pick(function()
  e.press("gra")
end, "Turn " .. e.PACK[2] .. " off")
e.review("policy.toml")
e.press("<CR>")
e.problems({})
e.holds(e.read("policy.toml"), e.PACK[2])
e.equal(e.read("app/party.py"), e.original("app/party.py"))
