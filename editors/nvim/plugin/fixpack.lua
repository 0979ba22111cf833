if vim.g.loaded_fixpack then
  return
end
vim.g.loaded_fixpack = true

if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("fixpack needs Neovim 0.11 or later", vim.log.levels.ERROR)
end

vim.filetype.add({ extension = { v4a = "v4a" } })

vim.api.nvim_create_user_command("Fixpack", function(command)
  require("fixpack.command").run(command)
end, {
  desc = "Fix, patch and find anchors with fixpack",
  nargs = "*",
  range = true,
  bang = true,
  complete = function(...)
    return require("fixpack.command").complete(...)
  end,
})
