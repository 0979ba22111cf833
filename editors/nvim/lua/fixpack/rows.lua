--- Turns the server's list of packs and findings into the rows of a quickfix list.
local screen = require("fixpack.screen")

local M = {}

local MAX_NOTICES = 2

---@alias fixpack.Grouping "pack"|"file"|"rule"

---@class fixpack.Row
---@field key string tells the same row in a later list
---@field text string
---@field item? fixpack.Item what the row leads to; a heading or a note has none
---@field items fixpack.Item[] what applying or skipping the row takes
---@field pack? fixpack.Item the pack under which a finding's row stands
---@field details? string for the row of a notice, all notices in full

--- Returns what an item is, as in "PY_HTTP_SAFETY in fetch (2 findings)".
---@param item fixpack.Item
---@return string
function M.title(item)
  if item.kind == "finding" then
    return item.title
  end
  local scope = (item.scope or "") ~= "" and " in " .. item.scope or ""
  return ("%s%s (%s)"):format(item.title, scope, screen.count(#(item.members or {}), "finding"))
end

--- Returns an item's R* and its decision, in a fixed width.
---@param item fixpack.Item
---@return string
function M.verdict(item)
  return ("%.2f %-7s"):format(item.rStar, item.plan and item.decision or "no fix")
end

---@param item fixpack.Item
---@param with_rule boolean
---@return fixpack.Row
local function item_row(item, with_rule)
  local rule = with_rule and item.kind == "finding" and item.rule and (" [%s]"):format(item.rule) or ""
  local text = ("%s %s%s"):format(M.verdict(item), M.title(item), rule)
  -- What is left of an applied pack may rank far lower. With its R* in the key, the cursor does not follow it there.
  local key = ("%s %s %f"):format(item.uri, item.id, item.rStar)
  return { key = key, text = text, item = item, items = { item } }
end

--- Returns the rows of packs and single findings. The findings of an expanded pack follow it.
---@param items fixpack.Item[]
---@param expanded table<string, boolean> by the ID of a pack
---@return fixpack.Row[]
local function pack_rows(items, expanded)
  local rows = {}
  for _, item in ipairs(items) do
    table.insert(rows, item_row(item, true))
    for _, member in ipairs(expanded[item.id] and item.members or {}) do
      local row = item_row(member, true)
      row.text = ("%12s └ %s [%s]"):format("", member.title, member.rule)
      row.pack = item
      table.insert(rows, row)
    end
  end
  return rows
end

--- Returns the findings among some items and in their packs.
---@param items fixpack.Item[]
---@return fixpack.Item[]
local function findings_of(items)
  local findings = {}
  for _, item in ipairs(items) do
    vim.list_extend(findings, item.members or { item })
  end
  return findings
end

--- Groups items by one of their fields. The groups are in the order of their first items.
---@param items fixpack.Item[]
---@param field "path"|"rule"
---@return { label: string, items: fixpack.Item[] }[]
local function groups_of(items, field)
  local groups = {}
  local by_label = {}
  for _, item in ipairs(items) do
    local label = item[field]
    if not by_label[label] then
      by_label[label] = { label = label, items = {} }
      table.insert(groups, by_label[label])
    end
    table.insert(by_label[label].items, item)
  end
  return groups
end

--- Returns the findings of some items, best first. A pack's R* is not that of each finding in it.
---@param items fixpack.Item[]
---@return fixpack.Item[]
local function ranked_findings(items)
  local findings = findings_of(items)
  local place = {}
  for index, finding in ipairs(findings) do
    place[finding] = index
  end
  table.sort(findings, function(a, b)
    return a.rStar > b.rStar or a.rStar == b.rStar and place[a] < place[b]
  end)
  return findings
end

--- Returns the rows that say what could not be checked: the first lines of the first notices, so
--- that they leave room for findings. The rest of a notice is a command or a linter's output.
---@param notices string[]
---@return fixpack.Row[]
local function notice_rows(notices)
  local summaries = {}
  for index, notice in ipairs(vim.list_slice(notices, 1, MAX_NOTICES)) do
    summaries[index] = notice:gsub("\n.*", " (<Tab> for details)")
  end
  if #notices > MAX_NOTICES then
    table.insert(summaries, ("and %d more (<Tab> for details)"):format(#notices - MAX_NOTICES))
  end
  local details = table.concat(notices, "\n\n")
  local rows = {}
  for _, summary in ipairs(summaries) do
    for _, line in ipairs(screen.wrap(summary, vim.o.columns - 10)) do -- leaves room for line numbers
      table.insert(rows, { key = line, text = "! " .. line, items = {}, details = details })
    end
  end
  return rows
end

---@param listing fixpack.Listing
---@param grouping fixpack.Grouping
---@param expanded table<string, boolean> by the ID of a pack
---@return fixpack.Row[]
function M.build(listing, grouping, expanded)
  local items = listing.items or {}
  local rows = notice_rows(listing.notices or {})
  local function add_note(text)
    table.insert(rows, { key = text, text = text, items = {} })
  end
  local function add_heading(group)
    local text = ("%s (%s)"):format(group.label, screen.count(#findings_of(group.items), "finding"))
    table.insert(rows, { key = group.label, text = text, items = group.items })
  end

  if grouping == "pack" then
    vim.list_extend(rows, pack_rows(items, expanded))
  elseif grouping == "file" then
    for _, group in ipairs(groups_of(items, "path")) do
      add_heading(group)
      vim.list_extend(rows, pack_rows(group.items, expanded))
    end
  else
    for _, group in ipairs(groups_of(ranked_findings(items), "rule")) do
      add_heading(group)
      for _, finding in ipairs(group.items) do
        table.insert(rows, item_row(finding, false))
      end
    end
  end

  if (listing.more or 0) > 0 then
    add_note(("… and %d more, which appear as these are fixed"):format(listing.more))
  elseif #items == 0 and listing.scanning then
    add_note("Scanning…")
  elseif #items == 0 then
    local where = #rows > 0 and " in what could be checked" or ""
    add_note(("No %sfindings%s."):format(listing.newOnly and "new " or "", where))
  end
  return rows
end

return M
