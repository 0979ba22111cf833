--- Puts files and buffers back as they were, when an edit fails half way.
local disk = require("fixpack.disk")
local screen = require("fixpack.screen")

local M = {}

---@class fixpack.FileState
---@field uri string
---@field content? string what the disk had; nil if there was no file
---@field permissions string
---@field lines? string[] what its buffer had; nil if there was none
---@field modified? boolean

---@param uri string
---@return fixpack.FileState
function M.remember(uri)
  local path = vim.uri_to_fname(uri)
  local buffer = screen.buffer_of(uri)
  return {
    uri = uri,
    content = disk.read(path),
    permissions = vim.fn.getfperm(path),
    lines = buffer and vim.api.nvim_buf_get_lines(buffer, 0, -1, true),
    modified = buffer and vim.bo[buffer].modified,
  }
end

---@param state fixpack.FileState
local function restore_disk(state)
  local path = vim.uri_to_fname(state.uri)
  if disk.read(path) == state.content then
    return
  end
  if not state.content then
    assert(os.remove(path))
    return
  end
  local file = assert(io.open(path, "wb"))
  assert(file:write(state.content))
  assert(file:close())
  vim.fn.setfperm(path, state.permissions)
end

---@param state fixpack.FileState
local function restore_buffer(state)
  local buffer = vim.fn.bufadd(screen.name_of(state.uri))
  vim.cmd("silent call bufload(" .. buffer .. ")")
  if not state.modified and state.content then
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("silent edit!")
    end)
  elseif not vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), state.lines) then
    vim.bo[buffer].buflisted = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, state.lines)
  end
end

---@param states fixpack.FileState[]
---@return string[] failed the files that could not be put back
function M.restore(states)
  local failed = {}
  for _, state in ipairs(states) do
    local is_restored = pcall(restore_disk, state) and (not state.lines or pcall(restore_buffer, state))
    if not is_restored then
      table.insert(failed, screen.name_of(state.uri))
    end
  end
  return failed
end

return M
