--- :Fixpack list, which keeps the project's packs and findings in a quickfix list.
local notify = require("fixpack.notify")
local rows = require("fixpack.rows")
local screen = require("fixpack.screen")
local server = require("fixpack.server")

local M = {}

--- What `:Fixpack list` was asked for, and what it shows.
---@class fixpack.List
---@field id integer the quickfix list's
---@field root string
---@field new_only? boolean nil follows the policy
---@field grouping fixpack.Grouping
---@field expanded table<string, boolean> the IDs of the packs whose findings have rows
---@field listing fixpack.Listing the server's last answer
---@field rows fixpack.Row[] one for each entry of the quickfix list
---@field is_stale? boolean the server has a newer answer
---@field is_untouched? boolean the user has yet to move in it, so its best row is the place to be

---@type fixpack.List?
local list

local TYPES = { "E", "W", "I", "N" } -- by LSP's severity

--- Returns the list if it is the current quickfix list.
---@return fixpack.List?
local function current()
  return list and vim.fn.getqflist({ id = 0 }).id == list.id and list or nil
end

--- Reports whether the list is in a window of this tab page.
---@return boolean
function M.is_shown()
  return current() ~= nil and vim.fn.getqflist({ winid = 0 }).winid ~= 0
end

--- Leaves out a path's first folders until it takes a quarter of the screen's width.
---@param path string
---@return string
local function short_path(path)
  local parts = vim.split(screen.fit(path, math.huge), "/")
  local short = table.concat(parts, "/")
  while #parts > 1 and vim.fn.strdisplaywidth(short) > vim.o.columns / 4 do
    table.remove(parts, 1)
    short = "…/" .. table.concat(parts, "/")
  end
  return short
end

--- The list's 'quickfixtextfunc'. The usual form of a place would take half of 80 columns.
---@param info { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
function M.format(info)
  local entries = vim.fn.getqflist({ id = info.id, items = 0 }).items
  local places = {}
  local width = 0
  for index, entry in ipairs(entries) do
    if entry.valid == 1 then
      places[index] = ("%s|%d|"):format(short_path(entry.user_data), entry.lnum)
      width = math.max(width, vim.fn.strdisplaywidth(places[index]))
    end
  end
  width = math.min(width, math.floor(vim.o.columns / 3)) -- one long name must not push every row aside
  local lines = {}
  for index = info.start_idx, info.end_idx do
    local place = places[index]
    local start = place and place .. (" "):rep(width - vim.fn.strdisplaywidth(place)) .. " " or ""
    table.insert(lines, start .. entries[index].text)
  end
  return lines
end

---@param row fixpack.Row
---@return vim.quickfix.entry
local function entry_for(row)
  local text = row.text:gsub("%s*%c%s*", " ")
  local item = row.item
  if not item then
    return { text = text, valid = false }
  end
  return {
    filename = screen.name_of(item.uri),
    lnum = item.range.start.line + 1,
    col = item.range.start.character + 1,
    type = TYPES[item.severity],
    text = text,
    user_data = item.path,
  }
end

---@param shown fixpack.List
---@return string
local function title_for(shown)
  local listing = shown.listing
  local findings = screen.count(listing.findings or 0, listing.newOnly and "new finding" or "finding")
  local scanning = listing.scanning and ", scanning…" or ""
  return ("fixpack: %s in %s%s"):format(findings, vim.fs.basename(shown.root), scanning)
end

--- Returns where a row of the old list is in the new one. For one that has gone, that is what took its place.
---@param old fixpack.Row[]
---@param new fixpack.Row[]
---@param index integer
---@return integer
local function follow(old, new, index)
  local index_of = {}
  for new_index, row in ipairs(new) do
    index_of[row.key] = new_index
  end
  for old_index = math.min(index, #old), 1, -1 do
    local found = index_of[old[old_index].key]
    if found then
      return old_index == index and found or math.min(found + 1, #new)
    end
  end
  return 1
end

--- Fills the quickfix list. The current entry and the cursor stay on their rows, unless the user has yet to move.
---@param shown fixpack.List
local function draw(shown)
  local old = shown.rows
  local new = rows.build(shown.listing, shown.grouping, shown.expanded)
  local state = vim.fn.getqflist({ idx = 0, qfbufnr = 0 })
  local views = {}
  for _, window in ipairs(vim.fn.win_findbuf(state.qfbufnr)) do
    views[window] = vim.api.nvim_win_call(window, vim.fn.winsaveview)
    shown.is_untouched = shown.is_untouched and views[window].lnum == 1
  end
  shown.is_untouched = shown.is_untouched and state.idx <= 1
  local function place(index)
    return shown.is_untouched and 1 or follow(old, new, index)
  end

  shown.rows = new
  vim.fn.setqflist({}, "r", {
    id = shown.id,
    title = title_for(shown),
    items = vim.tbl_map(entry_for, new),
    idx = place(state.idx),
  })
  for window, view in pairs(views) do
    local line = place(view.lnum)
    view.topline = math.max(1, view.topline + line - view.lnum)
    view.lnum = line
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview(view)
    end)
  end
  -- Rows that move once the scan is over would move under a key that is about to be pressed.
  shown.is_untouched = shown.is_untouched and shown.listing.scanning
end

--- Returns what handles the server's answer for a list.
---@param asked fixpack.List
---@return fun(listing: fixpack.Listing)
local function receiver(asked)
  return function(listing)
    screen.when_idle(function()
      if current() ~= asked then
        asked.is_stale = true
      elseif not vim.deep_equal(listing, asked.listing) then
        asked.listing = listing
        draw(asked)
      end
    end, true)
  end
end

--- Asks the server again if the list is the current one and is out of date.
function M.refresh()
  local shown = current()
  local client = shown and shown.is_stale and server.running(shown.root)
  if shown and client then
    shown.is_stale = false
    server.send(client, "fixpack.list", { newOnly = shown.new_only }, receiver(shown))
  end
end

--- Handles fixpack/listChanged. It is also called for a new server, which knows nothing of the list.
---@param client vim.lsp.Client
function M.on_change(client)
  if list and list.root == client.root_dir then
    list.is_stale = true
    -- Reading a long list would hold up typing.
    screen.when_idle(M.refresh, true)
  end
end

--- Returns the root of the list, if that is the current quickfix list.
---@return string?
function M.root()
  local shown = current()
  return shown and shown.root
end

--- Shows or hides the findings of the pack under the cursor. On a notice, it opens the whole of it.
function M.expand()
  local shown = current()
  local row = shown and shown.rows[vim.fn.line(".")]
  if row and row.details then
    return screen.show_text(row.details)
  end
  local pack = row and (row.pack or row.item)
  if not (shown and pack and pack.members) then
    return
  end
  while shown.rows[vim.fn.line(".")].pack do
    vim.cmd("normal! k")
  end
  shown.expanded[pack.id] = not shown.expanded[pack.id]
  draw(shown)
  if shown.expanded[pack.id] and vim.fn.line(".") + #pack.members > vim.fn.line("w$") then
    vim.cmd("normal! zt")
  end
end

--- Returns the items of the rows in a command's range or under the cursor. In another window than the
--- list's, it returns those of the current entry. With no list it shows an error and returns nil.
---@param range? [integer, integer]
---@return fixpack.Selection?
function M.selection(range)
  local shown = current()
  if not shown then
    return notify.error("this takes rows of the list. Run :Fixpack list first")
  end
  local is_in_list = vim.fn.win_gettype() == "quickfix"
  if range and not is_in_list then
    return notify.error("a range is of the list's rows. Run :copen first")
  end
  local index = is_in_list and vim.fn.line(".") or vim.fn.getqflist({ idx = 0 }).idx
  range = range or { index, index }
  local items = {}
  local is_taken = {}
  for _, row in ipairs(vim.list_slice(shown.rows, range[1], range[2])) do
    for _, item in ipairs(row.items) do
      -- A heading takes in its rows, and a pack its findings.
      if not is_taken[item] and not is_taken[row.pack] then
        is_taken[item] = true
        table.insert(items, item)
      end
    end
  end
  return { root = shown.root, new_only = shown.listing.newOnly, items = items }
end

--- Makes the list the current quickfix list, and opens its window.
---@param root string
---@param new_only? boolean
---@param grouping fixpack.Grouping
function M.open(root, new_only, grouping)
  server.execute(root, "fixpack.list", { newOnly = new_only }, function(listing)
    screen.when_idle(function()
      local what = { title = "fixpack", quickfixtextfunc = M.format }
      vim.fn.setqflist({}, current() and "r" or " ", what)
      list = {
        id = vim.fn.getqflist({ id = 0 }).id,
        root = root,
        new_only = new_only,
        grouping = grouping,
        expanded = {},
        listing = listing,
        rows = {},
        is_stale = true, -- a change may have been announced before there was a list
        is_untouched = true,
      }
      vim.fn.setqflist({}, "r", { items = {} })
      draw(list)
      vim.cmd("botright copen")
      M.refresh()
    end)
  end)
end

return M
