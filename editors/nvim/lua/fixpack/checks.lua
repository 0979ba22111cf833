--- Applies plans with the project's checks, shows the progress, and cancels it.
local notify = require("fixpack.notify")
local project = require("fixpack.project")
local server = require("fixpack.server")

local M = {}

-- The title that the server gives this progress.
local TITLE = "Applying with checks"

--- The client and the token of the progress that is under way.
---@type { client: vim.lsp.Client, token: lsp.ProgressToken }?
local running

---@param call fixpack.Call
function M.apply(call)
  local is_project = call.argument == "project"
  local uri = is_project and project.uri_for(call) or project.file_uri(call.buffer)
  if not uri then
    return notify.error("this is no file. Go to one, or run :Fixpack verify project")
  end
  local review = call.bang and "never" or "hidden"
  server.execute(call.root, "fixpack.applyWithChecks", { uri = uri, project = is_project, review = review })
end

function M.cancel()
  if not running then
    return notify.info("no checks are running")
  end
  running.client:notify("window/workDoneProgress/cancel", { token = running.token })
end

--- Reloads the buffers whose files the server has written. A bare :checktime would pass over hidden ones.
local function reload_buffers()
  for _, info in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    vim.cmd.checktime(info.bufnr)
  end
end

--- Handles an LspProgress event, whether the checks were started by the command, a lens or an action.
---@param data { client_id: integer, params: lsp.ProgressParams }
function M.on_progress(data)
  local client = vim.lsp.get_client_by_id(data.client_id)
  local token = data.params.token
  local value = data.params.value --[[@as { kind: string, title?: string, message?: string }]]
  if not client or client.name ~= "fixpack" or value.title ~= TITLE then
    return
  end
  if value.kind == "end" then
    running = running and running.token ~= token and running or nil
    return vim.schedule(reload_buffers)
  end
  running = running or { client = client, token = token }
  notify.progress(("fixpack (:Fixpack cancel stops it): %s"):format(value.message or TITLE))
end

return M
