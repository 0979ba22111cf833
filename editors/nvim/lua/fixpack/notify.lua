--- Messages to the user, marked as fixpack's.
local M = {}

---@param level integer
---@return fun(message: string)
local function at(level)
  return function(message)
    vim.notify("fixpack: " .. message, level)
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)
M.error = at(vim.log.levels.ERROR)

return M
