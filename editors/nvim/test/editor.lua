--- Helpers for the scenarios. They drive Neovim as a user would, and check the files on disk.
local M = {}

local TIMEOUT_MS = 30000
local testdata = vim.fs.joinpath(vim.env.FIXPACK_PLUGIN, "..", "testdata")

--- The rules of the findings that form the test project's PY_HTTP_SAFETY packs.
M.PACK = { "PY-S101-UNSAFE-HTTP", "PY-S201-SUBPROCESS-CHECK" }

--- The rules of the findings that form the RUFF_MODERNIZE pack in shop/orders.py.
M.RUFF_PACK = { "RUFF-UP006", "RUFF-UP006", "RUFF-UP032", "RUFF-UP035", "RUFF-UP035", "RUFF-UP045" }

local messages = {}
---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  table.insert(messages, message)
end

--- Loads the plugin as its manual says.
---@param settings? fixpack.Settings
---@param server? string
function M.start(settings, server)
  vim.opt.runtimepath:append(vim.env.FIXPACK_PLUGIN)
  vim.cmd.runtime("plugin/fixpack.lua")
  vim.lsp.config("fixpack", { cmd = { server or vim.env.FIXPACK_SERVER, "serve" }, settings = { fixpack = settings } })
  vim.lsp.enable("fixpack")
end

function M.equal(got, want)
  assert(vim.deep_equal(got, want), ("got %s\nwant %s"):format(vim.inspect(got), vim.inspect(want)))
end

--- Asserts that the text contains each of the other arguments.
function M.holds(text, ...)
  for _, part in ipairs({ ... }) do
    assert(text:find(part, 1, true), ("%q is not in:\n%s"):format(part, text))
  end
end

--- Repeats a check until it passes, and raises its last failure if it never does.
function M.eventually(check)
  local passed, failure
  vim.wait(TIMEOUT_MS, function()
    passed, failure = pcall(check)
    return passed
  end, 10)
  assert(passed, ("%s\nmessages: %s"):format(failure, vim.inspect(messages)))
end

--- Waits until the messages shown to the user contain each of the arguments, and then forgets them.
function M.message(...)
  local parts = { ... }
  M.eventually(function()
    M.holds(table.concat(messages, "\n"), unpack(parts))
  end)
  messages = {}
end

--- Returns the Details of the last message.
function M.details()
  vim.cmd("Fixpack more details")
  local text = M.text()
  M.press("q")
  return text
end

--- Waits for a review that contains each of the arguments.
function M.review(...)
  local parts = { ... }
  M.eventually(function()
    M.equal(vim.api.nvim_buf_get_name(0), "fixpack://review")
    M.holds(M.text(), unpack(parts))
  end)
end

--- Returns a V4A patch with these lines.
function M.patch(...)
  return table.concat({ "*** Begin Patch", ... }, "\n") .. "\n*** End Patch\n"
end

--- Applies a patch without a review.
function M.apply(patch)
  vim.fn.setreg("a", patch)
  vim.cmd("Fixpack! patch a")
end

--- Runs :Fixpack list, and waits in its window until the scan is over.
function M.list(arguments)
  vim.fn.setqflist({}, "a", { title = "" })
  vim.cmd("Fixpack list " .. (arguments or ""))
  M.eventually(function()
    local title = vim.fn.getqflist({ title = 0 }).title
    assert(title:find("^fixpack: %d") and not title:find("scanning"), title)
    M.equal(vim.bo.buftype, "quickfix")
  end)
end

--- Returns the text of the quickfix window.
function M.rows()
  return M.text(vim.fn.getqflist({ qfbufnr = 0 }).qfbufnr)
end

--- Waits until the quickfix window has a row that matches a pattern, or has none.
function M.has_row(pattern, wanted)
  M.eventually(function()
    local found = vim.iter(vim.gsplit(M.rows(), "\n")):any(function(row)
      return row:find(pattern) ~= nil
    end)
    assert(found == wanted, ("%s is %sin:\n%s"):format(pattern, found and "" or "not ", M.rows()))
  end)
end

--- Commits the project as it is.
function M.commit()
  vim.system({ "git", "add", "." }):wait()
  local commit = { "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start" }
  M.equal(vim.system(commit):wait().code, 0)
end

--- Gives this answer to each of the server's questions. Returns a list to which their texts are added.
function M.answer(title)
  local questions = {}
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.fn.inputlist = function(lines)
    local question = table.concat(lines, "\n")
    table.insert(questions, question)
    return tonumber(question:match("\n(%d+): " .. vim.pesc(title)))
  end
  return questions
end

function M.read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("*a")
  file:close()
  return content
end

function M.write(path, content)
  local file = assert(io.open(path, "wb"))
  file:write(content)
  file:close()
end

--- Waits until a file has this content. With nil, it waits until there is no such file.
function M.on_disk(path, content)
  M.eventually(function()
    M.equal(vim.uv.fs_stat(path) and M.read(path), content)
  end)
end

--- Returns a file of the test project as it was before the scenario.
function M.original(path)
  return M.read(vim.fs.joinpath(testdata, "project", path))
end

--- Returns an expected result from editors/testdata/want.
function M.want(name)
  return M.read(vim.fs.joinpath(testdata, "want", name))
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n") .. "\n"
end

--- Waits until the buffer has just these diagnostics of fixpack's, in any order.
function M.problems(codes)
  codes = vim.fn.sort(vim.deepcopy(codes))
  M.eventually(function()
    local shown = {}
    for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
      table.insert(shown, diagnostic.source == "fixpack" and diagnostic.code or nil)
    end
    M.equal(vim.fn.sort(shown), codes)
  end)
end

--- Opens a file, and waits for the server and for the file's diagnostics.
function M.open(path, codes)
  vim.cmd.edit(vim.fn.fnameescape(path))
  M.eventually(function()
    M.equal(#vim.lsp.get_clients({ name = "fixpack", bufnr = 0 }), 1)
  end)
  M.problems(codes or {})
end

function M.go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text .. " is not in the buffer")
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false)
end

--- Calls open_menu, and picks the first entry that contains `words`. Further arguments pick from the
--- menus that follow. Returns the titles of the first menu's entries.
function M.pick(open_menu, ...)
  local wanted = { ... }
  local menus = {}
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, on_choice)
    local titles = vim.tbl_map(options.format_item, items)
    table.insert(menus, titles)
    for i, title in ipairs(titles) do
      if title:find(wanted[#menus], 1, true) then
        return on_choice(items[i], i)
      end
    end
  end
  open_menu()
  for i, words in ipairs(wanted) do
    M.eventually(function()
      M.holds(table.concat(menus[i], "\n"), words)
    end)
  end
  return menus[1]
end

--- Picks a code action at the cursor, and waits for its edit to the buffer.
function M.act(words)
  local before = M.text()
  local titles = M.pick(function()
    M.press("gra")
  end, words)
  M.eventually(function()
    assert(M.text() ~= before, "the buffer has not changed")
  end)
  return titles
end

--- Saves the buffer twice. Each time, the file must hold this content and nothing be left unsaved.
function M.saves_twice_as(content)
  for _ = 1, 2 do
    vim.cmd("silent write")
    M.equal(M.read(vim.api.nvim_buf_get_name(0)), content)
    M.equal(vim.bo.modified, false)
  end
end

return M
