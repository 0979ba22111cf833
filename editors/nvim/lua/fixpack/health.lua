--- :checkhealth fixpack
local executable = require("fixpack.executable")
local project = require("fixpack.project")
local server = require("fixpack.server")

local M = {}

--- The ways to get the server.
local ADVICE = {
  "With no compiler: download a release's archive, and put its `fixpack` on $PATH",
  "Or install its wheel with `pipx install FILE.whl`, or with `pip install FILE.whl` in a virtual environment",
  "Or install its two npm packages with `npm install --global --offline FILE.tgz FILE.tgz`",
  ("With Go and a C compiler: run `go build` in %s"):format(executable.clone),
  "Then run :Fixpack restart. See :help fixpack-install",
}

--- Returns the program that the plugin runs for a project, or nil if the user's own function starts the server.
---@param root string
---@return string?
local function program_for(root)
  local cmd = vim.lsp.config.fixpack.cmd
  if type(cmd) == "table" then
    return vim.fn.exepath(cmd[1])
  elseif cmd ~= server.launch then
    return nil
  end
  local found, own = executable.find(root), executable.projects_copy(root)
  if own and own ~= found then
    vim.health.info(("the project's own %s is not run until you trust it with :Fixpack trustserver"):format(own))
  end
  return found
end

local function check_executable()
  local root = project.current()
  local problem = server.installation_problem(root)
  if problem then
    return vim.health.error(problem, ADVICE)
  end
  local path = program_for(root)
  if not path then
    return vim.health.info("the server is started by a function")
  end
  local started, process = pcall(vim.system, { path, "--version" }, { text = true, env = executable.environment() })
  local result = started and process:wait(10000)
  if not result or result.code ~= 0 or not vim.startswith(result.stdout, "fixpack ") then
    return vim.health.error(path .. " does not answer --version as fixpack does", ADVICE)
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
