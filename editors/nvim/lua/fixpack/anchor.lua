--- :Fixpack anchor, which finds the place for a change described in plain words.
local notify = require("fixpack.notify")
local project = require("fixpack.project")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

---@class fixpack.Suggestion
---@field uri string
---@field file string
---@field anchor string
---@field scope? string its class or function, as in "Class.method"; empty for a whole file
---@field line integer counted from 1
---@field wrapper? boolean it covers the file's other anchors

---@param suggestion fixpack.Suggestion
---@return string
local function describe(suggestion)
  local name = suggestion.scope ~= "" and suggestion.scope or suggestion.anchor
  return ("%s%s — %s:%d"):format(name, suggestion.wrapper and " (wrapper)" or "", suggestion.file, suggestion.line)
end

---@param suggestion fixpack.Suggestion
local function jump(suggestion)
  screen.open_file(suggestion.uri, { line = suggestion.line - 1, character = 0 })
end

---@param call fixpack.Call
function M.find(call)
  ---@param request string?
  local function suggest(request)
    if vim.trim(request or "") == "" then
      return
    end
    local argument = { request = request, uri = project.uri_for(call) }
    server.execute(call.root, "fixpack.suggestAnchors", argument, function(result)
      if #result.suggestions == 0 then
        notify.info("no anchor matches. Try words that the code itself uses")
      else
        screen.select("Anchors, best first", result.suggestions, describe, jump)
      end
      notify.notices(result.notices)
    end)
  end

  if call.argument ~= "" then
    return suggest(call.argument)
  end
  vim.ui.input({ prompt = "What do you want to change? " }, suggest)
end

return M
