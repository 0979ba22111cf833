--- Decides which project a buffer or a command belongs to. Each project has a client of its own.
local M = {}

--- Returns the buffer's URI, or nil if the buffer is unnamed or is not a file.
---@param buffer integer
---@return string?
function M.file_uri(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if vim.bo[buffer].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://") then
    return vim.uri_from_bufnr(buffer)
  end
end

--- Returns the nearest folder above a path that has a root marker.
---@param path string
---@return string?
local function marked_root(path)
  for _, marker in ipairs(vim.lsp.config.fixpack.root_markers or {}) do
    local root = vim.fs.root(path, marker)
    if root then
      return root
    end
  end
end

--- Returns the root of the project that holds a buffer's file, or nil if it is in none.
---@param buffer integer
---@return string?
function M.holding(buffer)
  if not M.file_uri(buffer) then
    return nil
  end
  local path = vim.api.nvim_buf_get_name(buffer)
  -- An attached client knows best, since the user may have configured another root_dir.
  for _, client in ipairs(vim.lsp.get_clients({ name = "fixpack", bufnr = buffer })) do
    if client.root_dir and vim.fs.relpath(client.root_dir, path) then
      return client.root_dir
    end
  end
  local cwd = vim.fs.normalize(vim.fn.getcwd(), { expand_env = false })
  return marked_root(path) or vim.fs.relpath(cwd, path) and cwd or nil
end

--- Returns the root of the project that the user is working on: that of the current window, else
--- that of the last file they were in that has one, else that of the working directory.
---@return string
function M.current()
  if vim.b.fixpack_root then
    return vim.b.fixpack_root -- set on the list, a review and a refused patch
  end
  local buffers = vim.tbl_filter(function(buffer)
    return vim.b[buffer].fixpack_entered ~= nil
  end, vim.api.nvim_list_bufs())
  table.sort(buffers, function(a, b)
    return vim.b[a].fixpack_entered > vim.b[b].fixpack_entered
  end)
  table.insert(buffers, 1, vim.api.nvim_get_current_buf())
  for _, buffer in ipairs(buffers) do
    local root = M.holding(buffer)
    if root then
      return root
    end
  end
  local cwd = vim.fs.normalize(vim.fn.getcwd(), { expand_env = false })
  return marked_root(cwd) or cwd
end

--- Returns the URI by which a command names its project: the buffer's file if it is in it, else the root.
---@param call fixpack.Call
---@return string
function M.uri_for(call)
  return M.holding(call.buffer) == call.root and M.file_uri(call.buffer) or vim.uri_from_fname(call.root)
end

return M
