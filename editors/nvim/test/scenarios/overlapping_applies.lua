-- Commands that are sent before the first one's edit has landed change a file only once.
local e = require("editor")
e.start()
e.open("app/api.py", { "PY-I101-IMPORT-SORT", unpack(e.PACK) })
local client = vim.lsp.get_clients({ name = "fixpack" })[1]

--- Runs the buffer's Apply lens three times at once, and waits for every answer.
local function click_thrice()
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  local command = assert(client:request_sync("textDocument/codeLens", params, 10000)).result[1].command
  e.holds(command.title, "Apply")
  local answers = 0
  for _ = 1, 3 do
    client:exec_cmd(command, {}, function()
      answers = answers + 1
    end)
  end
  e.eventually(function()
    e.equal(answers, 3)
  end)
end

click_thrice()
e.saves_twice_as(e.want("api.py"))

e.write("add.v4a", e.patch("*** Update File: app/greet.py", "@@", " def greet(name):", "+    print(name)"))
e.open("app/greet.py")
vim.cmd.split()
e.open("add.v4a")
click_thrice()
vim.cmd("silent wall")
e.equal(e.read("app/greet.py"), 'def greet(name):\n    print(name)\n    return "Hello " + name\n')

e.open("app/party.py", e.PACK)
vim.cmd("Fixpack fixall")
vim.cmd("Fixpack fixall")
e.problems({})
e.saves_twice_as(e.want("party.py"))
