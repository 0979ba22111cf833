--- Finds the fixpack program, however it was installed.
---
--- A project can hold a copy of its own. Anyone can put a program in a repository, so that copy is run only once
--- the user has trusted it. The server keeps the record of trusted linters, but cannot be asked about itself.
local M = {}

-- The plugin may be installed as a link to its folder in the clone.
local this_file = vim.fn.resolve(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))

--- The top of the clone that holds this file, which is editors/nvim/lua/fixpack/executable.lua.
M.clone = vim.fn.fnamemodify(this_file, ":h:h:h:h:h")

---@return boolean
local function is_windows()
  return vim.fn.has("win32") == 1
end

--- Returns the variables to add to the program's environment. On Windows, npm's fixpack.cmd starts `node`, and
--- cmd.exe would look for that in the open project first. Neovim forbids this itself only from 0.12.
---@return table<string, string>
function M.environment()
  return is_windows() and { NoDefaultCurrentDirectoryInExePath = "1" } or {}
end

--- Returns the folder of a virtual environment's programs.
---@param environment string
---@return string
local function scripts_of(environment)
  return vim.fs.joinpath(environment, is_windows() and "Scripts" or "bin")
end

--- Returns the folders of a variable such as $PATH.
---@param list string?
---@return string[]
local function split_folders(list)
  return vim.split(list or "", is_windows() and ";" or ":", { trimempty = true })
end

--- Returns the program in the first of the folders that has one.
---@param folders string[]
---@return string?
local function first_program(folders)
  -- On Windows, npm writes fixpack.cmd, beside a file named fixpack that only a POSIX shell can run.
  local names = is_windows() and { "fixpack.exe", "fixpack.cmd" } or { "fixpack" }
  for _, folder in ipairs(folders) do
    for _, name in ipairs(names) do
      local path = vim.fs.normalize(vim.fs.joinpath(folder, name), { expand_env = false })
      -- A relative folder on $PATH would name a program of whichever project is open.
      if vim.fn.isabsolutepath(path) == 1 and vim.fn.executable(path) == 1 then
        return path
      end
    end
  end
end

--- Returns the folders that `pip install --user`, pipx, uv and `go install` use, which are often not on $PATH.
---@return string[]
local function user_folders()
  local home = vim.uv.os_homedir() or ""
  local folders = { vim.fs.joinpath(home, ".local/bin") }
  if vim.env.PYTHONUSERBASE then
    table.insert(folders, 1, vim.fs.joinpath(vim.env.PYTHONUSERBASE, "bin"))
  end

  -- On Windows and macOS, each version of Python has a folder of its own.
  local python_base = vim.env.PYTHONUSERBASE
    or vim.fs.joinpath(is_windows() and (vim.env.APPDATA or home) or home .. "/Library", "Python")
  for version in vim.fs.dir(python_base) do
    table.insert(folders, scripts_of(vim.fs.joinpath(python_base, version)))
  end

  local gopath = split_folders(vim.env.GOPATH)[1] or vim.fs.joinpath(home, "go")
  table.insert(folders, vim.env.GOBIN or vim.fs.joinpath(gopath, "bin"))
  return folders
end

--- Returns the program that the user has installed. One built in the plugin's own clone comes first, because its
--- version matches the plugin's.
---@return string?
local function users_copy()
  local folders = { M.clone }
  if vim.env.VIRTUAL_ENV then
    table.insert(folders, scripts_of(vim.env.VIRTUAL_ENV))
  end
  vim.list_extend(folders, split_folders(vim.env.PATH))
  return first_program(folders) or first_program(user_folders())
end

--- Returns the program in a project's virtual environment or node_modules, trusted or not.
---@param root string
---@return string?
function M.projects_copy(root)
  return first_program({
    scripts_of(vim.fs.joinpath(root, ".venv")),
    scripts_of(vim.fs.joinpath(root, "venv")),
    vim.fs.joinpath(root, "node_modules/.bin"),
  })
end

--- Returns the file, outside any project, whose existence says that a program is trusted.
---@param program string
---@return string
local function trust_record(program)
  return vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "fixpack/trusted", vim.fn.sha256(program))
end

--- Records whether a project's copy may be run. Trust goes by its path, so it outlasts an upgrade.
---@param program string
---@param trusted boolean
function M.set_trusted(program, trusted)
  local record = trust_record(program)
  if trusted then
    vim.fn.mkdir(vim.fs.dirname(record), "p")
    vim.fn.writefile({ program }, record)
  else
    vim.fn.delete(record)
  end
end

--- Returns the program to run for a project, or nil if there is none that may be run.
---@param root string
---@return string?
function M.find(root)
  local own = M.projects_copy(root)
  if own and vim.uv.fs_stat(trust_record(own)) then
    return own
  end
  return users_copy()
end

return M
