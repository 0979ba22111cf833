--- :checkhealth fixpack
local M = {}

local function check_executable()
  local problem = require("fixpack.server").installation_problem()
  if problem then
    return vim.health.error(problem)
  end
  local cmd = vim.lsp.config.fixpack.cmd
  if type(cmd) ~= "table" then
    return vim.health.info("the server is started by a function")
  end
  local path = vim.fn.exepath(cmd[1])
  local result = vim.system({ path, "--version" }, { text = true }):wait(10000)
  if result.code ~= 0 or not vim.startswith(result.stdout, "fixpack ") then
    return vim.health.error(path .. " does not answer --version as fixpack does", "See :help fixpack-install")
  end
  vim.health.ok(("%s at %s"):format(vim.trim(result.stdout), path))
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = "fixpack" })
  for _, client in ipairs(clients) do
    vim.health.ok(("running in %s"):format(client.root_dir or "single-file mode"))
  end
  if #clients == 0 then
    vim.health.warn("not running", 'Call vim.lsp.enable("fixpack") in your configuration, and open a source file')
  end
end

function M.check()
  vim.health.start("fixpack")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("fixpack needs Neovim 0.11 or later")
  end
  check_executable()
  check_clients()
  local fix_on_save = vim.tbl_get(vim.lsp.config.fixpack, "settings", "fixpack", "fixOnSave")
  vim.health.info("fix on save is " .. (fix_on_save and "on" or "off (:help fixpack-settings)"))
end

return M
