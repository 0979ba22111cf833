--- Applies plans with the project's checks, shows the progress, and cancels it.
local notify = require("fixpack.notify")
local server = require("fixpack.server")

local M = {}

-- The title that the server gives this progress.
local TITLE = "Applying with checks"

--- The client and the token of the progress that is under way.
---@type { client: vim.lsp.Client, token: lsp.ProgressToken }?
local running

---@param call fixpack.Call
function M.apply(call)
  if call.argument ~= "" and call.argument ~= "project" then
    return notify.error("expected :Fixpack verify, or :Fixpack verify project")
  end
  -- The server shows the result itself, as it does for the lens.
  server.execute(call.buffer, "fixpack.applyWithChecks", { project = call.argument == "project" }, function() end)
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
  -- A line that is wider than the screen would wait for <Enter>.
  local line = ("fixpack (:Fixpack cancel stops it): %s"):format(value.message or TITLE)
  vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
end

return M
