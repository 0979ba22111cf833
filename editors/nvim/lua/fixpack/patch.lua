--- :Fixpack patch, which applies a patch from a register or from lines of a buffer, and Edit Patch.
local notify = require("fixpack.notify")
local project = require("fixpack.project")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

--- Takes the patch from the given range or register. With neither, it takes the whole
--- buffer if that is a patch file, and otherwise the clipboard or the unnamed register.
---@param call fixpack.Call
---@return string text
---@return string source where the text came from, for a message
local function read_patch(call)
  local filetype = vim.bo[call.buffer].filetype
  local is_review = vim.startswith(vim.api.nvim_buf_get_name(call.buffer), "fixpack://")
  local is_patch = (filetype == "v4a" or filetype == "diff") and not is_review
  local range = call.range
  if not range and call.argument == "" and is_patch then
    range = { 1, -1 }
  end
  if range then
    local lines = vim.api.nvim_buf_get_lines(call.buffer, range[1] - 1, range[2], true)
    return table.concat(lines, "\n") .. "\n", "the range"
  end
  local register = call.argument
  if register == "" then
    register = vim.fn.has("clipboard") == 1 and "+" or '"'
  end
  return vim.fn.getreg(register), --[[@as string]]
    "register " .. register
end

---@param call fixpack.Call
function M.apply(call)
  if #call.argument > 1 then
    return notify.error(
      "patch takes the name of one register, such as + or a. For a file, open it and run :Fixpack patch"
    )
  end
  local patch, source = read_patch(call)
  if vim.trim(patch) == "" then
    return notify.error(source .. " is empty. Copy or select a patch first")
  end
  local review = call.bang and "never" or "always"
  server.execute(call.root, "fixpack.applyPatch", { patch = patch, uri = project.uri_for(call), review = review })
end

--- Opens a refused patch as a file, in which each refused hunk has its diagnostic and its quick fixes.
---@param root string the project that it is for
---@param patch string
function M.edit(root, patch)
  local path = vim.fn.tempname() .. ".v4a"
  local file = assert(io.open(path, "wb"))
  file:write(patch)
  file:close()
  local buffer = vim.fn.bufadd(path)
  vim.b[buffer].fixpack_root = root
  screen.enter_file_window()
  vim.cmd.split(vim.fn.fnameescape(path))
end

return M
