--- Shows an edit before it is made, and answers the server's fixpack/review with the user's decision.
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

---@class fixpack.Review
---@field title string
---@field accept string what <Enter> does, such as "Apply"
---@field unlessVisible? boolean needs no review if every file is on the screen
---@field warnings? string[]
---@field files? fixpack.ChangedFile[]
---@field diff? string

local namespace = vim.api.nvim_create_namespace("fixpack.review")

--- The review that is on the screen. There is at most one.
---@type { client_id: integer, close: fun() }?
local shown

--- Returns the lines above the diff, each with its highlight group.
---@param review fixpack.Review
---@param root string
---@return [string, string][]
local function heading(review, root)
  local lines = {}
  local function add(text, highlight)
    for line in vim.gsplit(text, "\r?\n") do
      table.insert(lines, { line, highlight })
    end
  end
  add(review.title, "Title")
  if not vim.fs.relpath(root, vim.fn.getcwd()) then
    add("in " .. vim.fn.fnamemodify(root, ":~"), "Directory")
  end
  for _, warning in ipairs(review.warnings or {}) do
    add("Warning: " .. warning, "WarningMsg")
  end
  local files = review.files or {}
  if #files > 1 then
    local names = vim.tbl_map(function(file)
      return file.action == "update" and file.path or ("%s (%s)"):format(file.path, file.action)
    end, files)
    -- A long list would push the diff off the screen.
    add(screen.fit(table.concat(names, ", "), 2 * vim.o.columns - 20), "Directory")
  end
  return lines
end

--- Maps ]] and [[ to go from file to file.
---@param buffer integer
local function map_file_motions(buffer)
  for key, flags in pairs({ ["]]"] = "W", ["[["] = "bW" }) do
    vim.keymap.set("n", key, function()
      if vim.fn.search("^diff --git ", flags) > 0 then
        vim.cmd("normal! zt")
      end
    end, { buffer = buffer, desc = "Go to another file's changes" })
  end
end

--- Opens a review. However it is closed, on_decision is called once.
---@param client vim.lsp.Client
---@param review fixpack.Review
---@param on_decision fun(accepted: boolean)
local function open(client, review, on_decision)
  M.close()
  local top = heading(review, client.root_dir or vim.fn.getcwd())
  local lines = vim.tbl_map(function(line)
    return line[1]
  end, top)
  vim.list_extend(lines, vim.split(review.diff or "", "\r?\n", { trimempty = true }))
  local keys = { { "<Enter>", review.accept }, { "q", "Discard" } }
  if #(review.files or {}) > 1 then
    vim.list_extend(keys, { { "]]", "Next file" }, { "[[", "Previous file" } })
  end

  local buffer, close = screen.open_panel("review", lines, keys)
  shown = { client_id = client.id, close = close }
  vim.b[buffer].fixpack_root = client.root_dir
  vim.bo[buffer].filetype = "diff"
  for row, line in ipairs(top) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, row - 1, 0, { end_col = #line[1], hl_group = line[2] })
  end
  map_file_motions(buffer)

  local accepted = false
  vim.keymap.set("n", "<CR>", function()
    accepted = true
    close()
  end, { buffer = buffer, nowait = true, desc = review.accept })
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      shown = nil
      vim.schedule(function()
        on_decision(accepted)
      end)
    end,
  })
end

--- Discards the open review, if there is one.
---@param client_id? integer only if it is this client's
function M.close(client_id)
  if shown and shown.client_id == (client_id or shown.client_id) then
    shown.close()
  end
end

--- Handles fixpack/review. Neovim runs a request's handler in a coroutine, so this can wait for the user.
---@param client vim.lsp.Client
---@param review fixpack.Review
---@return { accepted: boolean }
function M.ask(client, review)
  local accepted = review.unlessVisible == true
    and vim.iter(review.files or {}):all(function(file)
      return screen.shows(file.uri)
    end)
  if not accepted then
    local handler = coroutine.running()
    screen.when_idle(function()
      open(client, review, function(decision)
        assert(coroutine.resume(handler, decision))
      end)
    end)
    accepted = coroutine.yield()
  end
  if accepted then
    server.share_unsaved_buffers(client)
  end
  return { accepted = accepted }
end

return M
