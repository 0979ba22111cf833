--- :Fixpack anchor, which finds the place for a change described in plain words.
local notify = require("fixpack.notify")
local server = require("fixpack.server")

local M = {}

---@class fixpack.Suggestion
---@field uri string
---@field file string
---@field anchor string
---@field line integer counted from 1
---@field rationale string[]

---@param suggestion fixpack.Suggestion
---@return string
local function describe(suggestion)
  local reasons = table.concat(suggestion.rationale, "; ")
  return ("%s  %s:%d  %s"):format(suggestion.anchor, suggestion.file, suggestion.line, reasons)
end

---@param suggestion fixpack.Suggestion?
local function jump(suggestion)
  if suggestion then
    local start = { line = suggestion.line - 1, character = 0 }
    vim.lsp.util.show_document({ uri = suggestion.uri, range = { start = start, ["end"] = start } }, "utf-8")
  end
end

---@param call fixpack.Call
function M.find(call)
  ---@param request string?
  local function suggest(request)
    if vim.trim(request or "") == "" then
      return
    end
    server.execute(call.buffer, "fixpack.suggestAnchors", { request = request }, function(result)
      if #result.suggestions == 0 then
        return notify.info("no anchor matches. Try words that the code itself uses")
      end
      vim.ui.select(result.suggestions, { prompt = "Anchors, best first", format_item = describe }, jump)
    end)
  end

  if call.argument ~= "" then
    return suggest(call.argument)
  end
  vim.ui.input({ prompt = "What do you want to change? " }, suggest)
end

return M
