--- Handles workspace/applyEdit. Neovim's own handler saves nothing, checks only the first
--- file's version, and answers that it applied an edit which it has refused.
local buffers = require("fixpack.buffers")
local disk = require("fixpack.disk")
local rollback = require("fixpack.rollback")
local screen = require("fixpack.screen")

local M = {}

---@alias fixpack.Change lsp.TextDocumentEdit|lsp.CreateFile|lsp.RenameFile|lsp.DeleteFile

--- Returns the file that a change starts from.
---@param change fixpack.Change
---@return string uri
local function subject(change)
  return change.textDocument and change.textDocument.uri or change.oldUri or change.uri
end

--- Reports whether a buffer holds other text than the server made its change for.
---@param client vim.lsp.Client
---@param buffer integer
---@param change fixpack.Change
---@return boolean
local function is_stale(client, buffer, change)
  -- Another program may have written the file, and saving the buffer would undo that.
  local tick = vim.b[buffer].changedtick
  if not vim.bo[buffer].modified and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
    vim.cmd("silent checktime " .. buffer)
  end
  local version = change.textDocument and change.textDocument.version
  if version then
    return version ~= vim.lsp.util.buf_versions[buffer] or tick ~= vim.b[buffer].changedtick
  end
  -- The server has read the disk, unless it moves or deletes a buffer that it knows.
  return vim.bo[buffer].modified and not (change.kind and client.attached_buffers[buffer])
end

--- Reports whether a buffer's encoding has every character that a change adds. Saving would replace the others.
---@param buffer integer
---@param change fixpack.Change
---@return boolean
local function can_encode(buffer, change)
  local encoding = vim.bo[buffer].fileencoding
  return encoding == ""
    or vim.startswith(encoding, "utf-")
    or vim.iter(change.edits or {}):all(function(edit)
      return vim.fn.iconv(vim.fn.iconv(edit.newText, "utf-8", encoding), encoding, "utf-8") == edit.newText
    end)
end

--- Raises an error if a change cannot be made as the server meant it.
---@param client vim.lsp.Client
---@param change fixpack.Change
---@param saves boolean
local function check(client, change, saves)
  local path = vim.uri_to_fname(subject(change))
  local buffer = screen.buffer_of(subject(change))
  local target = change.newUri and screen.buffer_of(change.newUri)
  local problem
  if buffer and is_stale(client, buffer, change) or not buffer and vim.tbl_get(change, "textDocument", "version") then
    problem = "has changed meanwhile: try again"
  elseif buffer and not vim.bo[buffer].modifiable then
    problem = "is not 'modifiable'"
  elseif buffer and not can_encode(buffer, change) then
    problem = ("is in %s, which lacks a character of the new text"):format(vim.bo[buffer].fileencoding)
  elseif saves and buffer and vim.bo[buffer].readonly then
    problem = "is opened read-only"
  elseif saves and change.textDocument and vim.uv.fs_stat(path) and vim.fn.filewritable(path) == 0 then
    problem = "is read-only"
  elseif target and vim.bo[target].modified then
    problem = "would move onto an unsaved buffer: close that first"
  end
  if problem then
    error(("%s %s"):format(vim.fn.fnamemodify(path, ":~:."), problem), 0)
  end
end

---@param client vim.lsp.Client
---@param change fixpack.Change
---@param saves boolean whether a buffer with no unsaved changes is saved afterwards
local function make(client, change, saves)
  local path = vim.uri_to_fname(subject(change))
  local buffer = screen.buffer_of(subject(change))
  if change.kind == "create" then
    vim.fn.mkdir(vim.fs.dirname(path), "p")
    assert(io.open(path, "wb")):close()
  elseif change.kind == "delete" then
    vim.fs.rm(path, { force = true })
    if buffer then
      buffers.drop(buffer)
    end
  elseif change.kind == "rename" then
    local new_path = vim.uri_to_fname(change.newUri)
    vim.fn.mkdir(vim.fs.dirname(new_path), "p")
    assert(vim.uv.fs_rename(path, new_path))
    if buffer then
      buffers.follow_move(buffer, change.newUri)
    end
  elseif buffer then
    local was_saved = not vim.bo[buffer].modified
    vim.lsp.util.apply_text_edits(change.edits, buffer, client.offset_encoding)
    if saves and was_saved then
      buffers.save(buffer)
    end
  else
    disk.edit(path, change.edits, client.offset_encoding)
  end
end

---@param changes fixpack.Change[]
---@return integer[]
local function windows_of_deleted_files(changes)
  local windows = {}
  for _, change in ipairs(changes) do
    local buffer = change.kind == "delete" and screen.buffer_of(change.uri)
    vim.list_extend(windows, buffer and vim.fn.win_findbuf(buffer) or {})
  end
  return windows
end

--- Fills windows that an edit has emptied with a file that it made. The revert of a move deletes one and makes one.
---@param changes fixpack.Change[]
---@param windows integer[]
local function show_new_file(changes, windows)
  local creation = vim.iter(changes):find(function(change)
    return change.kind == "create"
  end)
  for _, window in ipairs(creation and windows or {}) do
    vim.fn.win_execute(window, "keepalt edit " .. vim.fn.fnameescape(screen.name_of(creation.uri)))
  end
end

--- Makes all of some changes or, if one fails, none. It then raises that one's error.
---@param client vim.lsp.Client
---@param changes fixpack.Change[]
---@param saves boolean
local function make_all(client, changes, saves)
  local states = {}
  for _, change in ipairs(changes) do
    table.insert(states, rollback.remember(subject(change)))
    table.insert(states, change.newUri and rollback.remember(change.newUri) or nil)
  end
  for _, change in ipairs(changes) do
    local is_made, failure = pcall(make, client, change, saves)
    if not is_made then
      local cause = tostring(failure):gsub("^.-%.lua:%d+: ", "")
      local failed = rollback.restore(states)
      error(#failed == 0 and cause or ("%s; %s could not be put back"):format(cause, table.concat(failed, ", ")), 0)
    end
  end
end

--- Makes an edit, once all its files are known to be as the server saw them.
---@param client vim.lsp.Client
---@param params lsp.ApplyWorkspaceEditParams
---@return lsp.ApplyWorkspaceEditResult
function M.apply(client, params)
  local changes = params.edit.documentChanges or {}
  for uri, edits in pairs(params.edit.changes or {}) do
    table.insert(changes, { textDocument = { uri = uri }, edits = edits })
  end
  -- An edit of one file on the screen is left for the user to save, like any quick fix.
  local saves = #changes > 1 or #changes == 1 and not screen.shows(subject(changes[1]))
  local applied, failure = pcall(function()
    for _, change in ipairs(changes) do
      check(client, change, saves)
    end
    local windows = windows_of_deleted_files(changes)
    make_all(client, changes, saves)
    show_new_file(changes, windows)
  end)
  return { applied = applied, failureReason = failure }
end

return M
