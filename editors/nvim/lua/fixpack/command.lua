--- The :Fixpack command and its completion.
local list = require("fixpack.list")
local menus = require("fixpack.menus")
local notify = require("fixpack.notify")
local plans = require("fixpack.plans")
local project = require("fixpack.project")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

--- One use of :Fixpack, as a subcommand receives it.
---@class fixpack.Call
---@field buffer integer the buffer that was current
---@field root string the project that the user is working on
---@field argument string what follows the subcommand's name
---@field range? [integer, integer] first and last line, counted from 1
---@field bang boolean true for :Fixpack!

---@type table<string, fun(call: fixpack.Call)>
local subcommands = {
  anchor = require("fixpack.anchor").find,
  cancel = require("fixpack.checks").cancel,
  journal = menus.journal,
  more = notify.more,
  patch = require("fixpack.patch").apply,
  restart = server.restart,
  skipped = menus.skipped,
  verify = require("fixpack.checks").apply,
}

--- The words that may follow a subcommand. One may be given from each set.
---@type table<string, string[][]>
local WORDS = {
  apply = { { "checks" } },
  list = { { "new", "all" }, { "pack", "file", "rule" } },
  packs = { { "new", "all" } },
  preview = { { "checks" } },
  skip = {},
  trustserver = { { "revoke" } },
  verify = { { "project" } },
}

--- Returns the first word of a set that the text has.
---@param text string
---@param set string[]
---@return string?
local function word_from(text, set)
  return vim.iter(vim.gsplit(text, "%s+")):find(function(word)
    return vim.list_contains(set, word)
  end)
end

--- Returns true for "new", false for "all", and nil to follow the policy.
---@param call fixpack.Call
---@return boolean?
local function new_only(call)
  return ({ new = true, all = false })[word_from(call.argument, WORDS.list[1])]
end

function subcommands.list(call)
  list.open(call.root, new_only(call), word_from(call.argument, WORDS.list[2]) or "pack")
end

function subcommands.packs(call)
  menus.packs(call.root, new_only(call))
end

function subcommands.preview(call)
  local selection = list.selection(call.range)
  if selection then
    plans.apply(selection, "always", call.argument == "checks")
  end
end

function subcommands.apply(call)
  local selection = list.selection(call.range)
  if selection then
    plans.apply(selection, call.bang and "never" or "hidden", call.argument == "checks")
  end
end

function subcommands.skip(call)
  local selection = list.selection(call.range)
  if selection then
    plans.skip(selection)
  end
end

--- Returns the client that is attached to a buffer. If there is none, it shows an error and returns nil.
---@param buffer integer
---@return vim.lsp.Client?
local function attached_client(buffer)
  local client = vim.lsp.get_clients({ name = "fixpack", bufnr = buffer })[1]
  if not client then
    notify.error(
      server.installation_problem(project.current()) or "not attached to this buffer. See :checkhealth fixpack"
    )
  end
  return client
end

function subcommands.fixall(call)
  local client = attached_client(call.buffer)
  if client then
    server.send(client, "fixpack.fixFile", { uri = vim.uri_from_bufnr(call.buffer) })
  end
end

-- The server offers marker actions only in a Refactor menu, and Neovim has no key for one.
function subcommands.refactor(call)
  if attached_client(call.buffer) then
    vim.lsp.buf.code_action({ context = { only = { "refactor" }, diagnostics = {} } })
  end
end

function subcommands.packet(call)
  server.execute(call.root, "fixpack.fixPacket", { uri = project.uri_for(call), write = true }, function(result)
    local path = vim.fn.fnamemodify(vim.uri_to_fname(result.uri), ":~:.")
    notify.info(("wrote %s with %s"):format(path, screen.count(result.violations, "violation")))
  end)
end

function subcommands.revert(call)
  local journal = call.argument ~= "" and call.argument or nil
  local review = call.bang and "never" or "always"
  server.execute(call.root, "fixpack.revert", { uri = project.uri_for(call), journal = journal, review = review })
end

function subcommands.compact(call)
  server.execute(call.root, "fixpack.toggleCompact", {}, function(result)
    notify.info("compact blocks are shown " .. (result.compact and "as written" or "as SEARCH/REPLACE"))
  end)
end

function subcommands.trustserver(call)
  server.trust_projects_copy(call.root, call.argument ~= "revoke")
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

--- Returns how to use a subcommand if its argument has a word that it does not take, and otherwise nil.
---@param name string
---@param argument string
---@return string?
local function usage_if_wrong(name, argument)
  if not WORDS[name] then
    return nil
  end
  local unknown = #vim.split(argument, "%s+", { trimempty = true })
  local usage = ":Fixpack " .. name
  for _, set in ipairs(WORDS[name]) do
    unknown = unknown - (word_from(argument, set) and 1 or 0)
    usage = ("%s [%s]"):format(usage, table.concat(set, "|"))
  end
  return unknown > 0 and usage or nil
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, argument = command.args:match("^(%S*)%s*(.-)%s*$")
  local subcommand = subcommands[name]
  if not subcommand then
    return notify.error("expected one of " .. table.concat(subcommand_names(), ", "))
  end
  local usage = usage_if_wrong(name, argument)
  if usage then
    return notify.error("expected " .. usage)
  end
  subcommand({
    buffer = vim.api.nvim_get_current_buf(),
    root = project.current(),
    argument = argument,
    range = command.range > 0 and { command.line1, command.line2 } or nil,
    bang = command.bang,
  })
end

--- Returns the words that can come next.
---@param name string the subcommand, or "" if that is what comes next
---@param argument string what follows it so far
---@return string[]
local function next_words(name, argument)
  if name == "" then
    return subcommand_names()
  elseif name == "more" and argument == "" then
    return notify.button_words()
  elseif name == "revert" and argument == "" then
    return menus.run_ids(project.current())
  end
  local words = {}
  for _, set in ipairs(WORDS[name] or {}) do
    vim.list_extend(words, word_from(argument, set) and {} or set)
  end
  return words
end

--- Completes a subcommand's name or its arguments.
---@param lead string the word being completed
---@param line string
---@param cursor integer
---@return string[]
function M.complete(lead, line, cursor)
  local name, argument = line:sub(1, cursor - #lead):match("Fix%a*!?%s+(%S*)%s*(.*)$")
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and next_words(name, argument) or {})
end

return M
