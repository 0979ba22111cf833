--- Keeps buffers in step with the files that an edit writes, moves and deletes.
local screen = require("fixpack.screen")

local M = {}

--- Writes a buffer as it is. No autocommand runs, so no formatter adds a change that the review did not show.
---@param buffer integer
function M.save(buffer)
  local fixeol = vim.bo[buffer].fixeol
  vim.bo[buffer].fixeol = false
  local saved, failure = pcall(vim.api.nvim_buf_call, buffer, function()
    -- A buffer that an edit has emptied still has one line, which would be written.
    if vim.fn.line("$") == 1 and vim.fn.getline(1) == "" then
      vim.cmd("silent noautocmd %delete _")
    end
    vim.cmd("silent noautocmd lockmarks write!")
  end)
  vim.bo[buffer].fixeol = fixeol
  if not saved then
    error(failure, 0)
  end
  -- An autocommand would have told the language servers.
  for _, client in ipairs(vim.lsp.get_clients({ bufnr = buffer, method = "textDocument/didSave" })) do
    local wants_text = vim.tbl_get(client.server_capabilities, "textDocumentSync", "save", "includeText")
    local text = wants_text and table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n" or nil
    client:notify("textDocument/didSave", { textDocument = { uri = vim.uri_from_bufnr(buffer) }, text = text })
  end
end

--- Drops the buffer of a file that is gone. Its windows stay open.
---@param buffer integer
---@param successor? integer the buffer that they show from now on; by default an empty one
function M.drop(buffer, successor)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function()
      local view = vim.fn.winsaveview()
      vim.cmd(successor and "silent keepalt hide buffer! " .. successor or "silent keepalt hide enew")
      vim.fn.winrestview(view)
    end)
  end
  if vim.api.nvim_buf_is_valid(buffer) then -- 'bufhidden' may have done it
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

--- Replaces the buffer of a file that has moved with one under the new name. Unsaved changes stay unsaved.
---@param buffer integer
---@param uri string where it is now
function M.follow_move(buffer, uri)
  local successor = vim.fn.bufadd(screen.name_of(uri))
  vim.cmd("silent call bufload(" .. successor .. ")")
  vim.bo[successor].buflisted = true
  if vim.bo[buffer].modified then
    vim.api.nvim_buf_set_lines(successor, 0, -1, true, vim.api.nvim_buf_get_lines(buffer, 0, -1, true))
  end
  M.drop(buffer, successor)
end

--- Catches up with changes that the server may have written to the disk itself.
---@param root string
---@param files fixpack.ChangedFile[]
function M.reload(root, files)
  for _, file in ipairs(files) do
    local old_uri = file.movedFrom and vim.uri_from_fname(vim.fs.joinpath(root, file.movedFrom)) or file.uri
    local buffer = screen.buffer_of(old_uri)
    if buffer and not vim.bo[buffer].modified then
      if vim.uv.fs_stat(vim.uri_to_fname(old_uri)) then
        vim.cmd("silent checktime " .. buffer)
      elseif file.movedFrom then
        M.follow_move(buffer, file.uri)
      else
        M.drop(buffer)
      end
    end
  end
end

return M
