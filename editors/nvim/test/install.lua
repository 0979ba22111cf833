-- Runs the manual's own lines for vim.pack, which clone the repository and build the server.
local e = require("editor")
local manual = e.read(vim.fs.joinpath(vim.env.FIXPACK_PLUGIN, "../../docs/neovim.md"))
local recipe = assert(manual:match('```lua\n(vim.api.nvim_create_autocmd%("PackChanged".-)```'))
vim.opt.packpath:append(vim.fs.joinpath(vim.fn.stdpath("data"), "site")) -- which --clean leaves out
assert(loadstring((recipe:gsub('"URL"', "vim.env.FIXPACK_URL"))))()

e.open("app/api.py", { "PY-I101-IMPORT-SORT", unpack(e.PACK) })
e.holds(require("fixpack.executable").find(vim.fn.getcwd()), vim.fn.stdpath("data"))
e.go_to("requests.post")
e.act("PY_HTTP_SAFETY")
vim.cmd("silent write")
e.equal(e.read("app/api.py"), e.want("api.py"))
