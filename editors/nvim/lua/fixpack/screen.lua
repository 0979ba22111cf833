--- Helpers for windows, and for text that has to fit in them.
local M = {}

local RETRY_MS = 100

--- The actions that wait for the user, oldest first.
---@type { action: fun(), is_quiet?: boolean }[]
local waiting = {}
local retry_timer = assert(vim.uv.new_timer())

---@param is_quiet? boolean
---@return boolean
local function is_idle(is_quiet)
  local mode = vim.api.nvim_get_mode().mode
  local is_free = mode == "n" or mode == "nt" or mode == "t" and is_quiet == true
  return is_free and vim.fn.state("x") == "" and vim.fn.getcmdwintype() == ""
end

--- Runs the oldest action that can run now, and comes back for the rest.
local function run_next()
  for index, entry in ipairs(waiting) do
    if is_idle(entry.is_quiet) then
      table.remove(waiting, index)
      vim.schedule(run_next)
      return entry.action()
    end
  end
  if #waiting > 0 then
    retry_timer:start(RETRY_MS, 0, vim.schedule_wrap(run_next))
  end
end

--- Runs an action as soon as it would interrupt nothing: not while the user types, selects or
--- answers a prompt, and not within an autocommand, such as the one in which a write is fixed.
---@param action fun()
---@param is_quiet? boolean it neither prints nor moves the cursor, so it may run while the user is in a terminal
function M.when_idle(action, is_quiet)
  table.insert(waiting, { action = action, is_quiet = is_quiet })
  vim.schedule(run_next)
end

--- Returns a text as one line of at most `width` cells. An ellipsis shows where it was cut.
---@param text string
---@param width number
---@return string
function M.fit(text, width)
  text = text:gsub("%s*%c%s*", " ")
  if vim.fn.strdisplaywidth(text) <= width then
    return text
  end
  text = vim.fn.strcharpart(text, 0, width)
  while text ~= "" and vim.fn.strdisplaywidth(text .. "…") > width do
    text = vim.fn.slice(text, 0, -1)
  end
  return text .. "…"
end

--- Breaks a text between words into lines of at most `width` cells.
---@param text string
---@param width integer
---@return string[]
function M.wrap(text, width)
  local lines = {}
  for word in text:gmatch("%S+") do
    local longer = #lines > 0 and lines[#lines] .. " " .. word
    if longer and vim.fn.strdisplaywidth(longer) <= width then
      lines[#lines] = longer
    else
      table.insert(lines, word)
    end
  end
  return lines
end

--- Returns a number with its noun, as in "1 file" or "2 files".
---@param number integer
---@param noun string
---@return string
function M.count(number, noun)
  return ("%d %s%s"):format(number, noun, number == 1 and "" or "s")
end

--- Lets the user choose from a menu with one line for each item. Nothing is called if they choose none.
---@generic T
---@param prompt string
---@param items T[]
---@param describe fun(item: T): string
---@param on_choice fun(item: T)
function M.select(prompt, items, describe, on_choice)
  local function format_item(item)
    local number_width = #tostring(#items) + 3 -- Neovim's own menu numbers its lines
    return M.fit(describe(item), vim.o.columns - number_width)
  end
  M.when_idle(function()
    vim.ui.select(items, { prompt = prompt, format_item = format_item, kind = "fixpack" }, function(item)
      if item then
        vim.cmd.redraw() -- clears Neovim's own menu, under which a message would wait for <Enter>
        on_choice(item)
      end
    end)
  end)
end

--- Returns the name to give a file's buffer: as the user would type it, and not the whole path.
---@param uri string
---@return string
function M.name_of(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ":.")
end

--- Returns the loaded buffer of a file, if it has one.
---@param uri string
---@return integer?
function M.buffer_of(uri)
  local buffer = vim.fn.bufloaded(vim.uri_to_fname(uri)) == 1 and vim.uri_to_bufnr(uri)
  return buffer or nil
end

--- Reports whether a file is in a window of the current tab page.
---@param uri string
---@return boolean
function M.shows(uri)
  local buffer = M.buffer_of(uri)
  return buffer ~= nil and vim.fn.bufwinid(buffer) ~= -1
end

--- Goes to a window in which a file can be opened, so that it replaces no list, review or help page.
function M.enter_file_window()
  local windows = { vim.api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr("#")) }
  for _, window in ipairs(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))) do
    local is_plain = window ~= 0 and vim.fn.win_gettype(window) == "" and not vim.wo[window].winfixbuf
    if is_plain and vim.bo[vim.api.nvim_win_get_buf(window)].buftype == "" then
      return vim.api.nvim_set_current_win(window)
    end
  end
  vim.cmd("topleft new")
end

--- Opens a file in such a window. vim.lsp.util.show_document fails in Neovim 0.12 if no word is under the cursor.
---@param uri string
---@param position? lsp.Position counted in bytes
function M.open_file(uri, position)
  M.enter_file_window()
  local buffer = vim.fn.bufadd(M.name_of(uri))
  vim.cmd("normal! m'")
  vim.cmd("hide buffer " .. buffer)
  vim.bo[buffer].buflisted = true
  if position then
    vim.fn.cursor(position.line + 1, position.character + 1)
    vim.cmd("normal! zv")
  end
end

--- Returns a 'winbar' that names keys.
---@param keys [string, string][] each key and what it does
---@return string
function M.legend(keys)
  local parts = vim.tbl_map(function(key)
    return ("%%#Special#%s%%* %s"):format(key[1], (key[2]:gsub("%%", "%%%%")))
  end, keys)
  return " " .. table.concat(parts, "   ") .. "%<"
end

--- Shows lines in a split at the bottom, which `q` closes. Afterwards the other windows get their sizes back.
---@param name string
---@param lines string[]
---@param keys [string, string][] the keys to name above the lines
---@return integer buffer
---@return fun() close does what `q` does
function M.open_panel(name, lines, keys)
  name = "fixpack://" .. name
  if vim.fn.bufexists(name) == 1 then
    vim.api.nvim_buf_delete(vim.fn.bufadd(name), { force = true })
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false

  local origin = vim.api.nvim_get_current_win()
  local layout = vim.fn.winlayout()
  local sizes = vim.fn.winrestcmd()
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", win = -1 })
  vim.cmd("setlocal wrap linebreak showbreak=↪ nonumber norelativenumber signcolumn=no nofoldenable nospell")
  vim.wo[window][0].winbar = M.legend(keys)
  local wanted = vim.api.nvim_win_text_height(window, {}).all + 1 -- with the winbar
  vim.api.nvim_win_set_height(window, math.min(wanted, math.floor(vim.o.lines * 2 / 3)))

  local function restore_sizes()
    if vim.deep_equal(vim.fn.winlayout(), layout) then
      vim.cmd(sizes)
    end
  end
  local function close()
    local was_current = vim.api.nvim_get_current_buf() == buffer
    vim.api.nvim_buf_delete(buffer, { force = true })
    if was_current then
      vim.fn.win_gotoid(origin)
    end
    restore_sizes()
  end
  vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = vim.schedule_wrap(restore_sizes) })
  vim.keymap.set("n", "q", close, { buffer = buffer, nowait = true, desc = "Close" })
  return buffer, close
end

--- Shows a text in such a split.
---@param text string
function M.show_text(text)
  M.open_panel("details", vim.split(text, "\r?\n", { trimempty = true }), { { "q", "Close" } })
end

return M
