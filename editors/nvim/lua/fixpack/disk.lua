--- Edits a file that has no buffer. Loading and saving one could change more than the edit does:
--- Neovim evens out line ends, follows EditorConfig, and asks about swap files.
local M = {}

local BOM = "\239\187\191"

--- Returns a text with edits made in it.
---@param text string
---@param edits lsp.TextEdit[] in the order of the text, as the server sends them
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return string
local function edited(text, edits, encoding)
  local starts = { 0 }
  for start in text:gmatch("\n()") do
    table.insert(starts, start - 1)
  end

  ---@param position lsp.Position
  local function offset(position)
    local start = starts[position.line + 1] or #text
    local line = text:sub(start + 1, starts[position.line + 2] or #text)
    return start + vim.str_byteindex(line, encoding, position.character, false)
  end

  local parts = {}
  local done = 0
  for _, edit in ipairs(edits) do
    vim.list_extend(parts, { text:sub(done + 1, offset(edit.range.start)), edit.newText })
    done = offset(edit.range["end"])
  end
  return table.concat(parts) .. text:sub(done + 1)
end

--- Replaces a file's content in one step, so that a full disk cannot leave half of it.
---@param path string
---@param content string
local function replace(path, content)
  local descriptor, temporary = assert(vim.uv.fs_mkstemp(vim.fs.joinpath(vim.fs.dirname(path), ".fixpack-XXXXXX")))
  local is_written = vim.uv.fs_write(descriptor, content) == #content
  vim.uv.fs_fchmod(descriptor, assert(vim.uv.fs_stat(path)).mode)
  if not (vim.uv.fs_close(descriptor) and is_written and vim.uv.fs_rename(temporary, path)) then
    os.remove(temporary)
    error(("cannot write %s: check that the disk has room"):format(path), 0)
  end
end

---@param path string
---@return string? content nil if there is no such file
function M.read(path)
  local file = io.open(path, "rb")
  if not file then
    return nil
  end
  local content = file:read("*a")
  file:close()
  return content
end

---@param path string
---@param edits lsp.TextEdit[]
---@param encoding "utf-8"|"utf-16"|"utf-32"
function M.edit(path, edits, encoding)
  path = assert(vim.uv.fs_realpath(path))
  local text = assert(M.read(path))
  -- Positions do not count a byte order mark.
  local bom = vim.startswith(text, BOM) and BOM or ""
  replace(path, bom .. edited(text:sub(#bom + 1), edits, encoding))
end

return M
