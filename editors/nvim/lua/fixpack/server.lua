--- Finds, starts and calls the language server.
local executable = require("fixpack.executable")
local notify = require("fixpack.notify")
local project = require("fixpack.project")

local M = {}

local WAIT_MS = 10000

--- The default `cmd`. It is a function because each project may have its own copy of the server.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@param config? vim.lsp.ClientConfig the first releases of Neovim 0.11 do not give it
---@return vim.lsp.rpc.PublicClient
function M.launch(dispatchers, config)
  config = config or vim.lsp.config.fixpack --[[@as vim.lsp.ClientConfig]]
  local root = config.root_dir
  root = type(root) == "string" and root or project.current()
  local program = executable.find(root) or error(M.installation_problem(root), 0)
  local env = vim.tbl_extend("force", executable.environment(), config.cmd_env or {})
  local options = { cwd = config.cmd_cwd, env = env, detached = config.detached }
  return vim.lsp.rpc.start({ program, "serve" }, dispatchers, options)
end

--- Returns a message that says how to get a server for a project, or nil if it has one that can be run.
---@param root string
---@return string?
function M.installation_problem(root)
  local cmd = vim.lsp.config.fixpack.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1]) == 0 then
    return ("cannot run %s. Correct `cmd` in your configuration, or see :help fixpack-install"):format(cmd[1])
  end
  if cmd ~= M.launch or executable.find(root) then
    return nil
  end
  local own = executable.projects_copy(root)
  if own then
    return ("run :Fixpack trustserver if you trust this project's own server, %s"):format(own)
  end
  return "the server is not installed. :checkhealth fixpack says how to get it"
end

--- The problems that the user has been warned of.
---@type table<string, true>
local warned = {}

--- Reports whether a project's server can be started. If not it warns, but only once, since every buffer asks.
---@param root string
---@return boolean
function M.can_start(root)
  local problem = M.installation_problem(root)
  if problem and not warned[problem] then
    warned[problem] = true
    notify.warn(problem)
  end
  return problem == nil
end

local check_scheduled = false

--- Warns if the user's own `cmd` names a missing program, at which vim.lsp says nothing and does not call root_dir.
--- The check waits until the user's configuration has been read.
function M.check_cmd_soon()
  if check_scheduled then
    return
  end
  check_scheduled = true
  vim.schedule(function()
    if type(vim.lsp.config.fixpack.cmd) == "table" then
      M.can_start(project.current())
    end
  end)
end

--- Returns the client of a project, if it is running.
---@param root string
---@return vim.lsp.Client?
function M.running(root)
  return vim.iter(vim.lsp.get_clients({ name = "fixpack" })):find(function(client)
    return client.root_dir == root and not client:is_stopped()
  end)
end

--- Returns the client of a project, which it starts if necessary. On failure it shows an error and returns nil.
---@param root string
---@return vim.lsp.Client?
local function client_for(root)
  local running = M.running(root)
  if running then
    return running
  end
  local problem = M.installation_problem(root)
  if problem then
    return notify.error(problem)
  end
  local config = vim.deepcopy(assert(vim.lsp.config.fixpack))
  config.root_dir = root
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or -1)
  local function started_or_failed()
    return not client or client.initialized or client:is_stopped()
  end
  local in_time = vim.wait(WAIT_MS, started_or_failed)
  if not (in_time and client and client.initialized) then
    return notify.error("the server did not start. :Fixpack log may say why")
  end
  return client
end

--- Attaches the project's unsaved buffers to the client, whatever their filetype. A patch may edit
--- any file, and edits worked out from the text on disk would hit the wrong lines of an unsaved buffer.
---@param client vim.lsp.Client
function M.share_unsaved_buffers(client)
  for _, info in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    if project.file_uri(info.bufnr) and vim.fs.relpath(client.root_dir or "/", info.name) then
      vim.lsp.buf_attach_client(info.bufnr, client.id)
    end
  end
end

--- Removes JSON's nulls from what the server sent, so that an unset field is always nil.
---@generic T
---@param value T
---@return T
function M.without_nulls(value)
  if type(value) == "table" then
    for key, field in pairs(value) do
      value[key] = M.without_nulls(field)
    end
  end
  if value ~= vim.NIL then
    return value
  end
  return nil
end

--- Sends one of the server's commands. On failure it shows an error and does not call on_result.
---@param client vim.lsp.Client
---@param command string
---@param argument table
---@param on_result? fun(result: any) left out where the server itself tells the outcome
function M.send(client, command, argument, on_result)
  -- Starting from empty_dict keeps an argument with no fields from being sent as a list.
  argument = vim.tbl_extend("error", vim.empty_dict(), argument)
  client:request("workspace/executeCommand", { command = command, arguments = { argument } }, function(err, result)
    if err then
      return notify.error(err.message)
    end
    if on_result then
      on_result(M.without_nulls(result))
    end
  end)
end

--- Sends a command to a project's server, once that is running and knows the unsaved buffers.
---@param root string
---@param command string
---@param argument table
---@param on_result? fun(result: any)
function M.execute(root, command, argument, on_result)
  local client = client_for(root)
  if client then
    M.share_unsaved_buffers(client)
    M.send(client, command, argument, on_result)
  end
end

--- Stops every fixpack client, and attaches the open buffers afresh.
function M.restart()
  warned = {}
  for _, client in ipairs(vim.lsp.get_clients({ name = "fixpack" })) do
    client:stop(true)
  end
  vim.wait(WAIT_MS, function()
    return #vim.lsp.get_clients({ name = "fixpack" }) == 0
  end)
  vim.lsp.enable("fixpack")
  vim.cmd.doautoall("nvim.lsp.enable FileType")
  M.can_start(project.current())
end

--- Gives trust to a project's own copy of the server, or takes it back, and restarts.
---@param root string
---@param trusted boolean
function M.trust_projects_copy(root, trusted)
  local own = executable.projects_copy(root)
  if not own then
    return notify.error("this project has no fixpack in .venv, venv or node_modules")
  end
  executable.set_trusted(own, trusted)
  notify.info((trusted and "trusting %s" or "no longer trusting %s"):format(own))
  M.restart()
end

--- Clears what a server that has ended was showing, and reports a crash.
---@param code integer
---@param signal integer
---@param client_id integer
function M.on_exit(code, signal, client_id)
  local sigterm = 15 -- how Neovim itself stops a server
  vim.schedule(function()
    -- Neovim clears only the attached buffers, which leaves the diagnostics of closed files.
    vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(client_id))
    require("fixpack.review").close(client_id)
    if code ~= 0 or (signal ~= 0 and signal ~= sigterm) then
      notify.error("the server stopped. Run :Fixpack restart, or :Fixpack log")
    end
  end)
end

return M
