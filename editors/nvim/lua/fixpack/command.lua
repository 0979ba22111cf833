--- The :Fixpack command and its completion.
local notify = require("fixpack.notify")
local server = require("fixpack.server")

local M = {}

--- One use of :Fixpack, as a subcommand receives it.
---@class fixpack.Call
---@field buffer integer the buffer that was current
---@field argument string what follows the subcommand's name
---@field range? [integer, integer] first and last line, counted from 1
---@field bang boolean true for :Fixpack!

---@type table<string, fun(call: fixpack.Call)>
local subcommands = {
  anchor = require("fixpack.anchor").find,
  cancel = require("fixpack.checks").cancel,
  patch = require("fixpack.patch").apply,
  restart = server.restart,
  verify = require("fixpack.checks").apply,
}

function subcommands.fixall(call)
  if #vim.lsp.get_clients({ name = "fixpack", bufnr = call.buffer }) == 0 then
    return notify.error(server.installation_problem() or "not attached to this buffer. See :checkhealth fixpack")
  end
  ---@diagnostic disable-next-line: assign-type-mismatch (Neovim's types list only the standard kinds)
  vim.lsp.buf.code_action({ context = { only = { "source.fixAll.fixpack" }, diagnostics = {} }, apply = true })
end

function subcommands.packet(call)
  server.execute(call.buffer, "fixpack.fixPacket", { write = true }, function(result)
    local path = vim.fn.fnamemodify(vim.uri_to_fname(result.uri), ":~:.")
    notify.info(("wrote %s with %d violation%s"):format(path, result.violations, result.violations == 1 and "" or "s"))
  end)
end

function subcommands.revert(call)
  local journal = call.argument ~= "" and call.argument or nil
  server.execute(call.buffer, "fixpack.revert", { journal = journal }, function(result)
    if not result.success then
      return notify.error(result.message)
    end
    vim.cmd.checktime()
    notify.info(result.message)
  end)
end

function subcommands.compact(call)
  server.execute(call.buffer, "fixpack.toggleCompact", {}, function(result)
    notify.info("compact blocks are shown " .. (result.compact and "as written" or "as SEARCH/REPLACE"))
  end)
end

function subcommands.log()
  vim.cmd.split({ vim.fn.fnameescape(vim.lsp.log.get_filename()), mods = { tab = vim.fn.tabpagenr() } })
  vim.cmd("$")
end

---@return string[]
local function subcommand_names()
  local sorted = vim.tbl_keys(subcommands)
  table.sort(sorted)
  return sorted
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, argument = command.args:match("^(%S*)%s*(.-)%s*$")
  local subcommand = subcommands[name]
  if not subcommand then
    return notify.error("expected one of " .. table.concat(subcommand_names(), ", "))
  end
  subcommand({
    buffer = vim.api.nvim_get_current_buf(),
    argument = argument,
    range = command.range > 0 and { command.line1, command.line2 } or nil,
    bang = command.bang,
  })
end

--- Completes the subcommand's name, and nothing after it.
---@param lead string the word being completed
---@param line string
---@param cursor integer
---@return string[]
function M.complete(lead, line, cursor)
  local before = line:sub(1, cursor - #lead)
  if not before:match("Fix%a*!?%s+$") then
    return {}
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, subcommand_names())
end

return M
