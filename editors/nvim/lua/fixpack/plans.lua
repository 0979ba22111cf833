--- Previews, applies and skips packs and findings. The server tells the user how it went.
local notify = require("fixpack.notify")
local server = require("fixpack.server")

local M = {}

--- Items that the user has chosen, and the list that they are from.
---@class fixpack.Selection
---@field root string
---@field new_only? boolean
---@field items fixpack.Item[]

---@param selection fixpack.Selection
---@param review "always"|"hidden"|"never"
---@param checks? boolean keep only what passes the policy's checks
function M.apply(selection, review, checks)
  local plans = {}
  for _, item in ipairs(selection.items) do
    plans[#plans + 1] = item.plan and { uri = item.uri, id = item.plan } or nil
  end
  if #plans == 0 then
    return notify.warn("there is no fix to apply here")
  end
  local argument = { plans = plans, newOnly = selection.new_only, checks = checks, review = review }
  server.execute(selection.root, "fixpack.applyPlans", argument)
end

---@param selection fixpack.Selection
function M.skip(selection)
  local packs = {}
  for _, item in ipairs(selection.items) do
    packs[#packs + 1] = item.canSkip and { uri = item.uri, id = item.id } or nil
  end
  if #packs == 0 then
    return notify.warn("there is nothing to skip here")
  end
  server.execute(selection.root, "fixpack.skipPacks", { packs = packs, newOnly = selection.new_only })
end

return M
