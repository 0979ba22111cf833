---@meta

--- What goes under `settings.fixpack` in `vim.lsp.config("fixpack", ...)`. See :help fixpack-settings.
---@class fixpack.Settings
---@field fixOnSave? boolean apply the fixes decided AUTO on every write
---@field hideDiagnostics? fixpack.Linter[] the linters that get no diagnostics, but keep their packs, lenses and hovers
---@field workspaceDiagnostics? boolean give diagnostics for closed files too
---@field languages? table<string, boolean> false switches a language off
---@field policy? string the policy file, in place of the nearest one
---@field patchFormat? "v4a"|"compact"
---@field logLevel? "debug"|"info"|"warn"|"error"

--- A name in the policy's [linters].
---@alias fixpack.Linter "ruff"|"eslint"|"shellcheck"|"golangci-lint"|"go-vet"|"biome"|string

--- A pack or a finding, as the server lists it.
---@class fixpack.Item
---@field id string
---@field kind "pack"|"finding"
---@field title string a pack's recipe, or a finding's message
---@field rule? string
---@field scope? string as in "Class.method"
---@field uri string
---@field path string relative to the root
---@field range lsp.Range
---@field severity lsp.DiagnosticSeverity
---@field rStar number
---@field decision "AUTO"|"SUGGEST"|"SKIP"
---@field plan? string absent if there is nothing to apply
---@field canSkip? boolean
---@field members? fixpack.Item[] a pack's findings

--- The result of the command fixpack.list.
---@class fixpack.Listing
---@field items? fixpack.Item[] best first
---@field more? integer how many items were beyond the limit
---@field findings? integer how many findings the whole list has
---@field newOnly? boolean
---@field scanning? boolean
---@field notices? string[] what could not be checked

--- A file that an edit changes, in a review or a message.
---@class fixpack.ChangedFile
---@field uri string
---@field path string relative to the root
---@field action "update"|"add"|"delete"|"move"
---@field movedFrom? string the path that it had
---@field line? integer the first that changed, counted from 0
