--- Messages to the user. Each takes one line, so none waits for <Enter>; :Fixpack more has the rest.
local screen = require("fixpack.screen")

local M = {}

---@class fixpack.Button
---@field title string
---@field press fun()

---@class fixpack.Notification
---@field level integer one of vim.log.levels
---@field text string
---@field details? string what the button Details shows below the text
---@field buttons? fixpack.Button[]

--- The message that was shown last.
---@type fixpack.Notification?
local last

--- The messages that wait for their moment.
---@type fixpack.Notification[]
local waiting = {}

---@param message fixpack.Notification
local function show_details(message)
  screen.show_text(message.text .. "\n\n" .. (message.details or ""))
end

--- Returns the fullest form of a message that fits on the command line.
---@param message fixpack.Notification
---@return string
local function line_for(message)
  -- With no screen there is no prompt to avoid, and nobody to ask for more.
  local width = #vim.api.nvim_list_uis() > 0 and vim.v.echospace or math.huge
  local titles = vim.tbl_map(function(button)
    return button.title
  end, message.buttons or {})
  titles[#titles + 1] = message.details and "Details" or nil
  local full = "fixpack: " .. message.text
  if #titles > 0 then
    full = ("%s [:Fixpack more: %s]"):format(message.text, table.concat(titles, ", "))
  end
  if vim.fn.strdisplaywidth(full) <= width then
    return screen.fit(full, width)
  end
  local hint = " [:Fixpack more]"
  return screen.fit(message.text, width - #hint) .. hint
end

--- Shows the messages that have gathered. Each replaces the one before, so the gravest comes last.
local function flush()
  local messages = waiting
  waiting = {}
  for _, level in ipairs({ vim.log.levels.INFO, vim.log.levels.WARN, vim.log.levels.ERROR }) do
    for _, message in ipairs(messages) do
      if message.level == level then
        last = message
        vim.cmd.redraw() -- or it would go under an earlier message, such as that of :write
        vim.notify(line_for(message), level)
      end
    end
  end
end

---@param message fixpack.Notification
function M.show(message)
  table.insert(waiting, message)
  screen.when_idle(flush)
end

--- Returns a function that shows a text's first line, and keeps any others as its details.
---@param level integer
---@return fun(text: string)
local function notifier(level)
  return function(text)
    M.show({ level = level, text = text:match("[^\n]*"), details = text:match("\n(.+)") })
  end
end

M.info = notifier(vim.log.levels.INFO)
M.warn = notifier(vim.log.levels.WARN)
M.error = notifier(vim.log.levels.ERROR)

--- Warns of what the server could not check, if anything.
---@param notices string[]?
function M.notices(notices)
  if notices and #notices > 0 then
    M.warn(table.concat(notices, "\n"))
  end
end

--- Shows how some work is going. It stays out of :messages, and is dropped if the user is typing.
---@param text string
function M.progress(text)
  if vim.api.nvim_get_mode().mode == "n" then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { screen.fit(text, vim.v.echospace) } }, false, {})
  end
end

--- Returns a message's buttons. Details, which also shows the whole of a text that was cut, is the last.
---@param message fixpack.Notification
---@return fixpack.Button[]
local function buttons_of(message)
  local buttons = vim.list_slice(message.buttons or {})
  if #buttons == 0 or message.details or not line_for(message):find(message.text, 1, true) then
    local function press()
      show_details(message)
    end
    table.insert(buttons, { title = "Details", press = press })
  end
  return buttons
end

--- Returns the word for a button on the command line: "edit-patch" for Edit Patch.
---@param button fixpack.Button
---@return string
local function word_for(button)
  return (button.title:lower():gsub("%s+", "-"))
end

--- Returns the words for the last message's buttons.
---@return string[]
function M.button_words()
  return vim.tbl_map(word_for, last and buttons_of(last) or {})
end

--- :Fixpack more, which presses a button of the last message or offers them all.
---@param call fixpack.Call
function M.more(call)
  if not last then
    return M.progress("fixpack: there has been no message")
  end
  local buttons = buttons_of(last)
  if call.argument:lower() == "details" or call.argument == "" and #(last.buttons or {}) == 0 then
    return show_details(last)
  end
  for _, button in ipairs(buttons) do
    if word_for(button) == call.argument:lower() then
      return button.press()
    end
  end
  screen.select(last.text, buttons, function(button)
    return button.title
  end, function(button)
    button.press()
  end)
end

return M
