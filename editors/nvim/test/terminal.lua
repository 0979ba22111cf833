--- Runs a second Neovim in a terminal of 80 by 24, to see what a user would: prompts, and text that is cut off.
local e = require("editor")

local M = {}

local channel, buffer

--- Starts Neovim on a file, with the plugin loaded as its manual says.
---@param path string
---@param settings? fixpack.Settings
function M.start(path, settings)
  local config = { cmd = { vim.env.FIXPACK_SERVER, "serve" }, settings = { fixpack = settings } }
  local init = vim.fn.tempname() .. ".lua"
  e.write(
    init,
    table.concat({
      "vim.opt.runtimepath:append(vim.env.FIXPACK_PLUGIN)",
      ("vim.lsp.config('fixpack', %s)"):format(vim.inspect(config)),
      "vim.lsp.enable('fixpack')",
    }, "\n")
  )
  vim.o.laststatus = 0
  vim.o.lines = 25 -- with this Neovim's own command line
  buffer = vim.api.nvim_get_current_buf()
  channel = vim.fn.jobstart(
    { vim.v.progpath, "--clean", "-n", "-u", init, path },
    { term = true, width = 80, height = 24 }
  )
end

--- Types keys, in which "\r" is <Enter>.
function M.type(keys)
  vim.fn.chansend(channel, keys)
end

--- Waits until the screen shows each of the arguments, and no prompt for a key.
function M.shows(...)
  local parts = { ... }
  e.eventually(function()
    local screen = e.text(buffer)
    e.holds(screen, unpack(parts))
    assert(not screen:find("Press ENTER") and not screen:find("-- More --", 1, true), screen)
  end)
end

return M
