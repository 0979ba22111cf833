-- With no `cmd`, the plugin finds the server wherever it was installed, and runs a project's own only once it is trusted.
local e = require("editor")
local root = vim.fn.getcwd()
local home = vim.fs.dirname(root)

-- A copy of the plugin is in no clone, where a server may have been built.
local plugin = home .. "/clone/editors/nvim"
vim.fn.mkdir(vim.fs.dirname(plugin), "p")
assert(vim.system({ "cp", "-r", vim.env.FIXPACK_PLUGIN, plugin }):wait().code == 0)
vim.fn.mkdir(home .. "/bin")
assert(vim.uv.fs_symlink(vim.fn.exepath("git"), home .. "/bin/git"))
vim.env.HOME = home
vim.env.PATH = home .. "/bin:relative"
for _, name in ipairs({ "VIRTUAL_ENV", "PYTHONUSERBASE", "GOPATH", "GOBIN" }) do
  vim.env[name] = nil
end

--- Installs a script that runs the real server, and leaves a file beside itself whenever it does.
local function install(path)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  local leave_file = 'echo "$NoDefaultCurrentDirectoryInExePath" > "$0.ran"'
  vim.fn.writefile({ "#!/bin/sh", leave_file, 'exec "$FIXPACK_SERVER" "$@"' }, path)
  vim.fn.setfperm(path, "rwxr-xr-x")
  return path
end

--- Reports whether that script has run since this was last asked.
local function has_run(path)
  return vim.fn.delete(path .. ".ran") == 0
end

--- Runs a command that restarts the server, and waits for the findings of the one at this path.
local function serves(path, command)
  vim.cmd(command or "Fixpack restart")
  e.eventually(function()
    assert(has_run(path), path .. " has not run")
  end)
  e.problems(e.PACK)
end

local function health()
  vim.cmd("silent checkhealth fixpack")
  local text = e.text()
  vim.cmd.bwipeout()
  return text
end

local relative = install(root .. "/relative/fixpack")
assert(vim.uv.fs_symlink(plugin, home .. "/linked"))
vim.opt.runtimepath:append(home .. "/linked")
vim.cmd.runtime("plugin/fixpack.lua")
vim.lsp.enable("fixpack")
vim.cmd.edit("app/party.py")
e.message("the server is not installed", ":checkhealth fixpack")
e.holds(health(), "pip install", "npm install", "go build")
vim.cmd("Fixpack trustserver")
e.message("this project has no fixpack")

local from_npm = install(root .. "/node_modules/.bin/fixpack")
vim.cmd("Fixpack restart")
e.message(":Fixpack trustserver", from_npm)
vim.cmd("Fixpack packet")
e.message(":Fixpack trustserver")

-- Each of these comes before those that are there already.
serves(install(home .. "/go/bin/fixpack"))
serves(install(home .. "/Library/Python/3.12/bin/fixpack"))
serves(install(home .. "/.local/bin/fixpack"))
serves(install(home .. "/bin/fixpack"))
vim.env.VIRTUAL_ENV = home .. "/active"
serves(install(home .. "/active/bin/fixpack"))
local built = install(home .. "/clone/fixpack")
serves(built)
e.holds(health(), built, from_npm .. " is not run until you trust it")
assert(not has_run(from_npm) and not has_run(relative) and has_run(built))

serves(from_npm, "Fixpack trustserver")
-- Trust is in one path, and not in the project.
local from_pip = install(root .. "/.venv/bin/fixpack")
serves(built)
assert(not has_run(from_pip))
serves(from_pip, "Fixpack trustserver")
serves(from_pip)
serves(built, "Fixpack trustserver revoke")

-- Windows cannot be run here, so this checks only the names that are looked for there, and the environment.
local has = vim.fn.has
---@diagnostic disable-next-line: duplicate-set-field
vim.fn.has = function(feature)
  return feature == "win32" and 1 or has(feature)
end
local executable = require("fixpack.executable")
vim.env.APPDATA = home .. "/AppData"
for _, name in ipairs({ "AppData/Python/Python312/Scripts/fixpack.exe", "active/Scripts/fixpack.exe" }) do
  local path = install(home .. "/" .. name)
  e.equal(executable.find(root), path)
end
for _, name in ipairs({ "node_modules/.bin/fixpack.cmd", ".venv/Scripts/fixpack.exe" }) do
  local path = install(root .. "/" .. name)
  e.equal(executable.projects_copy(root), path)
end

local started = home .. "/active/Scripts/fixpack.exe"
vim.env.NoDefaultCurrentDirectoryInExePath = nil
vim.cmd("Fixpack restart")
e.eventually(function()
  e.equal(vim.fn.readfile(started .. ".ran"), { "1" })
end)
