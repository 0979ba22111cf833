package agentsetup

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/internal/app/hook"
	"github.com/fixpack/fixpack/internal/lazy"
)

// An agent is the files in which one coding agent keeps a project's settings.
type agent struct {
	name  string
	files []settingsFile
}

// A settingsFile is one of those files, and how fixpack is added to it.
type settingsFile struct {
	path string
	// holds says what is added, for the user.
	holds string
	// merge returns the text with whatever it lacks of that. The text has no BOM, and is empty for a new file.
	merge func(src string) (string, error)
}

// The entries of the MCP server. Cursor alone does not promise to start one in the project.
const (
	server       = `{"command": "fixpack", "args": ["mcp"]}`
	cursorServer = `{"type": "stdio", "command": "fixpack", "args": ["mcp", "${workspaceFolder}"]}`
)

// The hooks. Each has the ten minutes that are Claude Code's default, as a linter's first run can be slow.
const (
	claudeHook = `{"type": "command", "command": "fixpack hook claude"}`
	cursorHook = `"command": "fixpack hook cursor", "timeout": 600`
	// Where fixpack is not installed the shell exits with 127, at which Gemini CLI would block.
	geminiHook = `{"name": "fixpack", "type": "command", "command": "fixpack hook gemini || exit 1", "timeout": 600000}`
)

var agents = []agent{
	{hook.Claude.Name, []settingsFile{
		{".claude/settings.json", "the hooks", mergeJSON(strictJSON, hookEntries(hook.Claude, `"hooks": [`+claudeHook+`]`)...)},
		{".mcp.json", "the MCP server", mergeJSON(strictJSON, serverEntry(server))},
	}},
	{hook.Cursor.Name, []settingsFile{
		{".cursor/hooks.json", "the hooks", mergeJSON(withComments, append([]entry{cursorVersion}, hookEntries(hook.Cursor, cursorHook)...)...)},
		{".cursor/mcp.json", "the MCP server", mergeJSON(withComments, serverEntry(cursorServer))},
	}},
	{hook.Gemini.Name, []settingsFile{
		{".gemini/settings.json", "the hooks and the MCP server",
			mergeJSON(withComments, append(hookEntries(hook.Gemini, `"hooks": [`+geminiHook+`]`), serverEntry(server))...)},
	}},
	{"codex", []settingsFile{
		{"AGENTS.md", "the instructions", mergeInstructions},
		{".codex/config.toml", "the MCP server", mergeCodexConfig},
	}},
	{hook.Aider, []settingsFile{
		{".aider.conf.yml", "the lint command", mergeAiderConfig},
	}},
}

var cursorVersion = entry{key: "version", value: "1"}

// Names returns the names of the agents that can be set up.
func Names() (names []string) {
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

// hookEntries returns the entries for an agent's edits and stops. members is the JSON that both objects hold.
func hookEntries(a *hook.Agent, members string) []entry {
	matcher := strings.Join(a.EditTools, "|")
	same := runsHook(a.Name)
	return []entry{
		{in: []string{"hooks", a.EditEvent}, value: fmt.Sprintf(`{"matcher": %q, %s}`, matcher, members), same: same},
		{in: []string{"hooks", a.StopEvent}, value: "{" + members + "}", same: same},
	}
}

func serverEntry(value string) entry {
	return entry{in: []string{"mcpServers"}, key: "fixpack", value: value, same: runsServer}
}

var runsServer = commandPattern("mcp")

// runsHook matches the hook of one agent, since that of another would not understand the events.
func runsHook(agent string) func() *regexp.Regexp { return commandPattern(`hook[\s"'].*\b` + agent) }

// commandPattern matches fixpack and then one of its commands, in a line for a shell or in JSON that lists the words.
// So it finds an entry that the user has changed, as by giving the program a path or options.
func commandPattern(command string) func() *regexp.Regexp {
	const program = `fixpack(\.exe|@[\w.]+)?`
	return lazy.Regexp(program + `[\s"'\\](.*[\s"])?` + command + `([\s"';|&]|$)|"` + command + `".*` + program + `"`)
}
