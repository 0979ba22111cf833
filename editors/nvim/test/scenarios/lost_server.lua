-- A missing server and a crashed one each give a message that says what to do.
local e = require("editor")
e.start(nil, "no-such-fixpack")
vim.cmd.edit("app/party.py")
e.message("cannot run no-such-fixpack", ":help fixpack-install")

vim.lsp.config("fixpack", { cmd = { "sh", "-c", 'echo $$ > pid; exec "$FIXPACK_SERVER" serve' } })
vim.cmd("Fixpack restart")
e.problems(e.PACK)
vim.uv.kill(assert(tonumber(e.read("pid"))), "sigkill")
e.message("the server stopped", ":Fixpack restart")
