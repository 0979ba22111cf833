--- :Fixpack packs, skipped and journal, which are menus of vim.ui.select.
local notify = require("fixpack.notify")
local plans = require("fixpack.plans")
local rows = require("fixpack.rows")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

---@class fixpack.Skipped
---@field root string a URI
---@field id string
---@field recipe string
---@field context string
---@field reason "skipped"|"reverted"

---@class fixpack.Run
---@field root string a URI
---@field id string
---@field time string in RFC 3339
---@field title string
---@field files? { path: string }[]
---@field canRevert? boolean

local COMPLETION_WAIT_MS = 500

---@param pack fixpack.Item
---@return string
local function describe_pack(pack)
  -- The scope comes last, since it can be long and the line is cut.
  local place = ("%s:%d"):format(pack.path, pack.range.start.line + 1)
  local scope = (pack.scope or "") ~= "" and " in " .. pack.scope or ""
  return ("%s %s (%d) — %s%s"):format(rows.verdict(pack), pack.title, #(pack.members or {}), place, scope)
end

--- Asks what to do with a pack.
---@param selection fixpack.Selection holds the pack alone
local function act_on_pack(selection)
  local pack = selection.items[1]
  local choices = pack.plan and { "Preview", "Apply", "Apply with checks" } or {}
  table.insert(choices, "Go to its code")
  choices[#choices + 1] = pack.canSkip and "Skip" or nil
  screen.select(rows.title(pack), choices, tostring, function(choice)
    if choice == "Skip" then
      plans.skip(selection)
    elseif choice == "Go to its code" then
      screen.open_file(pack.uri, pack.range.start)
    else
      plans.apply(selection, choice == "Preview" and "always" or "hidden", choice == "Apply with checks")
    end
  end)
end

---@param root string
---@param new_only? boolean
function M.packs(root, new_only)
  notify.progress("fixpack: looking for packs…")
  server.execute(root, "fixpack.list", { newOnly = new_only, wait = true }, function(listing)
    local packs = vim.tbl_filter(function(item)
      return item.kind == "pack"
    end, listing.items or {})
    if #packs == 0 then
      notify.info(#(listing.items or {}) > 0 and "no packs. :Fixpack list has single findings" or "no packs")
    else
      screen.select("Packs, best first", packs, describe_pack, function(pack)
        act_on_pack({ root = root, new_only = listing.newOnly, items = { pack } })
      end)
    end
    notify.notices(listing.notices)
  end)
end

---@param entry fixpack.Skipped
---@return string
local function describe_skipped(entry)
  return ("%s — %s (%s)"):format(entry.recipe, entry.context, entry.reason)
end

---@param call fixpack.Call
function M.skipped(call)
  server.execute(call.root, "fixpack.skipped", {}, function(result)
    if #(result.skipped or {}) == 0 then
      return notify.info("nothing is skipped")
    end
    screen.select("Unskip which pack?", result.skipped, describe_skipped, function(entry)
      server.execute(call.root, "fixpack.unskip", { uri = entry.root, ids = { entry.id } })
    end)
  end)
end

--- Returns a time of RFC 3339 in the user's zone, as in "Jan 02 09:30".
---@param time string
---@return string
local function local_time(time)
  local seconds = vim.fn.strptime("%Y-%m-%dT%H:%M:%S%z", (time:gsub("%.%d+", ""):gsub("Z$", "+0000")))
  return seconds > 0 and vim.fn.strftime("%b %d %H:%M", seconds) or time
end

---@param run fixpack.Run
---@return string
local function describe_run(run)
  local state = run.canRevert and "" or "(cannot be reverted) "
  return ("#%s %s  %s%s"):format(run.id, local_time(run.time), state, run.title)
end

---@param call fixpack.Call
function M.journal(call)
  server.execute(call.root, "fixpack.journal", {}, function(result)
    if #(result.runs or {}) == 0 then
      return notify.info("the journal is empty")
    end
    screen.select("Revert which change?", result.runs, describe_run, function(run)
      local review = call.bang and "never" or "always"
      server.execute(call.root, "fixpack.revert", { uri = run.root, journal = run.id, review = review })
    end)
  end)
end

--- Returns the IDs of the runs that can be reverted, for completion. It starts no server.
---@param root string
---@return string[]
function M.run_ids(root)
  local client = server.running(root)
  local params = { command = "fixpack.journal", arguments = { vim.empty_dict() } }
  local answer = client and client:request_sync("workspace/executeCommand", params, COMPLETION_WAIT_MS)
  local ids = {}
  for _, run in ipairs(vim.tbl_get(server.without_nulls(answer) or {}, "result", "runs") or {}) do
    ids[#ids + 1] = run.canRevert and tostring(run.id) or nil
  end
  return ids
end

return M
