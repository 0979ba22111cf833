--- Handles fixpack/message: the server's one sentence, with its buttons.
local buffers = require("fixpack.buffers")
local list = require("fixpack.list")
local notify = require("fixpack.notify")
local patch = require("fixpack.patch")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

---@class fixpack.Message
---@field type 1|2|3 error, warning or information
---@field message string
---@field details? string
---@field files? fixpack.ChangedFile[] what an edit changed
---@field actions? lsp.Command[]
---@field patch? string a refused patch that is in no buffer

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO }
local MAX_HEIGHT = 6

---@param file fixpack.ChangedFile
---@return vim.quickfix.entry
local function entry_for(file)
  if file.action == "delete" then
    return { module = file.path, text = "deleted", valid = false }
  end
  local text = file.movedFrom and "moved from " .. file.movedFrom or file.action == "add" and "added" or "changed"
  local buffer = screen.buffer_of(file.uri)
  if buffer and vim.bo[buffer].modified then
    text = text .. ", not saved"
  end
  return { filename = screen.name_of(file.uri), lnum = (file.line or 0) + 1, text = text }
end

--- Opens a new quickfix list of the files that an edit changed.
---@param message fixpack.Message
local function list_files(message)
  vim.fn.setqflist({}, " ", { title = "fixpack: " .. message.message, items = vim.tbl_map(entry_for, message.files) })
  vim.cmd("botright copen " .. math.min(#message.files, MAX_HEIGHT))
end

--- Lists the files unasked, if several changed or one is not on the screen. It
--- leaves the list of findings on the screen, since the user is working through that.
---@param message fixpack.Message
local function list_unseen_files(message)
  local files = message.files or {}
  if #files > 1 or #files == 1 and not screen.shows(files[1].uri) then
    screen.when_idle(function()
      if not list.is_shown() then
        local window = vim.api.nvim_get_current_win()
        list_files(message)
        vim.fn.win_gotoid(window)
      end
    end)
  end
end

---@param client vim.lsp.Client
---@param message fixpack.Message
function M.show(client, message)
  local root = client.root_dir or vim.fn.getcwd()
  local buttons = {} ---@type fixpack.Button[]
  local function add_button(title, press)
    table.insert(buttons, { title = title, press = press })
  end

  if #(message.files or {}) > 0 then
    screen.when_idle(function()
      buffers.reload(root, message.files)
    end)
    list_unseen_files(message)
    add_button("Show", function()
      list_files(message)
    end)
  end
  for _, action in ipairs(message.actions or {}) do
    add_button(action.title, function()
      server.execute(root, action.command, (action.arguments or {})[1] --[[@as table]] or {})
    end)
  end
  if message.patch then
    add_button("Edit Patch", function()
      patch.edit(root, message.patch)
    end)
  end
  local level = LEVELS[message.type] or vim.log.levels.INFO
  notify.show({ level = level, text = message.message, details = message.details, buttons = buttons })
end

return M
