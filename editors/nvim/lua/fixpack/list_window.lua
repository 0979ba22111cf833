--- Gives the quickfix window its keys and colours while it shows fixpack's list. All lists share one buffer.
local list = require("fixpack.list")
local screen = require("fixpack.screen")

local M = {}

--- Each key, its word in the legend, and the subcommand that it runs on the rows.
local KEYS = {
  { "p", "Preview", "preview" },
  { "a", "Apply", "apply" },
  { "c", "Apply with checks", "apply checks" },
  { "s", "Skip", "skip" },
}

local function decorate()
  for _, key in ipairs(KEYS) do
    local options = { buffer = true, nowait = true, silent = true, desc = key[2] }
    vim.keymap.set({ "n", "x" }, key[1], (":Fixpack %s<CR>"):format(key[3]), options)
  end
  vim.keymap.set("n", "<Tab>", list.expand, { buffer = true, desc = "Show or hide a pack's findings" })
  vim.wo[0][0].winbar = screen.legend(vim.list_extend(vim.list_slice(KEYS), { { "<Tab>", "Pack's findings" } }))
  vim.wo[0][0].wrap = false
  vim.cmd([[
    syntax match fixpackNotice /^! .*/
    syntax match fixpackHeading /^[^|!]*(\d\+ findings\=)$/
    syntax match fixpackAuto /\d\.\d\d AUTO/ contained containedin=qfText
    syntax match fixpackNoFix /\d\.\d\d \(no fix\|SKIP\)\|\[\S\+\]$/ contained containedin=qfText
    highlight default link fixpackNotice WarningMsg
    highlight default link fixpackHeading Title
    highlight default link fixpackAuto DiagnosticOk
    highlight default link fixpackNoFix Comment
  ]])
end

local function undecorate()
  for _, key in ipairs(KEYS) do
    pcall(vim.keymap.del, { "n", "x" }, key[1], { buffer = true }) -- the user may have unmapped it
  end
  pcall(vim.keymap.del, "n", "<Tab>", { buffer = true })
  vim.cmd("setlocal winbar< wrap<")
end

--- Is called in the quickfix buffer whenever Neovim has filled it.
function M.on_fill()
  if vim.fn.win_gettype() == "loclist" then
    return
  end
  local root = list.root()
  if root then
    decorate()
    list.refresh() -- after :colder, say
  elseif vim.b.fixpack_root then
    undecorate()
  end
  vim.b.fixpack_root = root
end

return M
