local project = require("fixpack.project")
local server = require("fixpack.server")

--- Returns a handler that loads its module when it is first needed.
---@param module string
---@param name string
---@return lsp.Handler
local function handler(module, name)
  return function(_, params, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    return require(module)[name](client, server.without_nulls(params))
  end
end

server.check_cmd_soon()

---@type vim.lsp.Config
return {
  cmd = server.launch,
  filetypes = {
    "bash",
    "c",
    "cpp",
    "diff",
    "go",
    "java",
    "javascript",
    "javascriptreact",
    "markdown",
    "python",
    "rust",
    "sh",
    "toml", -- the policy
    "typescript",
    "typescriptreact",
    "v4a",
    "yaml",
    "yaml.docker-compose",
    "yaml.github",
  },
  root_markers = { ".git", "policy.toml", "pyproject.toml" },
  root_dir = function(buffer, on_dir)
    -- Do not attach to unnamed buffers. Neovim gives them all the same URI, so an edit could go to the wrong one.
    if vim.api.nvim_buf_get_name(buffer) == "" then
      return
    end
    -- A file from outside, such as a downloaded patch, is for the project that the user is working on.
    local root = vim.b[buffer].fixpack_root or project.holding(buffer) or project.current()
    if server.can_start(root) then
      on_dir(root)
    end
  end,
  before_init = function(params, config)
    -- The settings would otherwise arrive only after the first file was analysed.
    params.initializationOptions = params.initializationOptions or vim.tbl_get(config, "settings", "fixpack")
    params.capabilities = vim.tbl_deep_extend("force", vim.deepcopy(params.capabilities), {
      experimental = { fixpack = { review = true, messages = true } },
    })
    -- Hiding this capability makes the server push diagnostics. It cannot ask Neovim 0.11 to pull them again,
    -- and once it offers workspace diagnostics, 0.12 refreshes only those, and never for a file that was open.
    if vim.fn.has("nvim-0.12") == 0 or vim.tbl_get(params, "initializationOptions", "workspaceDiagnostics") then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,
  handlers = {
    ["fixpack/listChanged"] = handler("fixpack.list", "on_change"),
    ["fixpack/message"] = handler("fixpack.message", "show"),
    ["fixpack/review"] = handler("fixpack.review", "ask"),
    ["window/showDocument"] = function(err, params, context)
      if params.external == true then
        return vim.lsp.handlers["window/showDocument"](err, params, context)
      end
      local screen = require("fixpack.screen")
      screen.when_idle(function()
        screen.open_file(params.uri, vim.tbl_get(params, "selection", "start"))
      end)
      return { success = true }
    end,
    ["window/showMessageRequest"] = require("fixpack.question").ask,
    ["workspace/applyEdit"] = handler("fixpack.edit", "apply"),
  },
  on_init = function(client)
    if package.loaded["fixpack.list"] then
      require("fixpack.list").on_change(client)
    end
  end,
  on_exit = server.on_exit,
}
