if vim.g.loaded_fixpack then
  return
end
vim.g.loaded_fixpack = true

if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("fixpack needs Neovim 0.11 or later", vim.log.levels.ERROR)
end

vim.filetype.add({ extension = { v4a = "v4a" } })

local group = vim.api.nvim_create_augroup("fixpack", {})
local may_hold_patch = { v4a = true, diff = true, markdown = true }

vim.api.nvim_create_autocmd({ "BufEnter", "LspAttach" }, {
  group = group,
  desc = "Let a patch's lenses and actions see unsaved buffers",
  callback = function(event)
    if may_hold_patch[vim.bo[event.buf].filetype] then
      for _, client in ipairs(vim.lsp.get_clients({ name = "fixpack", bufnr = event.buf })) do
        require("fixpack.server").share_unsaved_buffers(client)
      end
    end
  end,
})

local entries = 0
vim.api.nvim_create_autocmd("BufEnter", {
  group = group,
  desc = "Note the order in which buffers were visited, to know the project from any window",
  callback = function(event)
    entries = entries + 1
    vim.b[event.buf].fixpack_entered = entries
  end,
})

vim.api.nvim_create_autocmd("BufWinEnter", {
  group = group,
  pattern = "quickfix",
  desc = "Give the list of findings its keys, and take them from other quickfix lists",
  callback = function()
    if package.loaded["fixpack.list"] then
      require("fixpack.list_window").on_fill()
    end
  end,
})

vim.api.nvim_create_autocmd("LspProgress", {
  group = group,
  desc = "Show the progress of checks, and reload the files that passed them",
  callback = function(event)
    require("fixpack.checks").on_progress(event.data)
  end,
})

vim.api.nvim_create_user_command("Fixpack", function(command)
  require("fixpack.command").run(command)
end, {
  desc = "List, fix, patch and find anchors with fixpack",
  nargs = "*",
  range = true,
  bang = true,
  complete = function(...)
    return require("fixpack.command").complete(...)
  end,
})
