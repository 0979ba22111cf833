-- Commands work on the project from a file outside it, a help page, a quickfix window and a review.
local e = require("editor")
local outside = vim.fs.joinpath(vim.fs.dirname(vim.fn.getcwd()), "outside")
vim.fn.mkdir(outside)
e.write(outside .. "/notes.py", "x = 1\n")
os.remove("shop/policy.toml")
e.start()

local windows = {
  function()
    e.open(outside .. "/notes.py")
  end,
  vim.cmd.help,
  vim.cmd.copen,
  function()
    vim.fn.setreg("b", e.read("patches/list.v4a"))
    vim.cmd("Fixpack patch b")
    e.review("brown eggs")
  end,
}
for _, enter in ipairs(windows) do
  enter()
  e.apply(e.patch("*** Add File: made/new.py", "+x = 1"))
  e.message("made/new.py")
  e.equal(e.read("made/new.py"), "x = 1\n")
  e.equal(vim.fn.readdir(outside), { "notes.py" })

  vim.cmd("Fixpack! revert")
  e.message("Reverted")
  e.equal(vim.uv.fs_stat("made"), nil)

  vim.cmd("Fixpack packet")
  e.message("wrote fix-packet.json")
  e.holds(e.read("fix-packet.json"), e.PACK[1])
  os.remove("fix-packet.json")

  local window = vim.api.nvim_get_current_win()
  local buftype = vim.bo.buftype
  e.pick(function()
    vim.cmd("Fixpack anchor validate an order")
  end, "Order.validate — app/models.py:")
  e.equal(vim.fn.expand("%:t"), "models.py")
  e.equal(vim.bo[vim.api.nvim_win_get_buf(window)].buftype, buftype)
end

-- The lens of a downloaded patch is for the project too.
e.write(outside .. "/add.v4a", e.patch("*** Add File: added.py", "+x = 1"))
e.open(outside .. "/add.v4a")
local client = vim.lsp.get_clients({ name = "fixpack", bufnr = 0 })[1]
local params = { textDocument = vim.lsp.util.make_text_document_params() }
client:exec_cmd(assert(client:request_sync("textDocument/codeLens", params, 10000)).result[1].command)
e.review("added.py")
e.press("<CR>")
e.on_disk("added.py", "x = 1\n")
e.equal(vim.fn.readdir(outside), { "add.v4a", "notes.py" })
