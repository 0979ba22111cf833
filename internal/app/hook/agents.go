package hook

import (
	"slices"

	"github.com/fixpack/fixpack/internal/plainjson"
)

// An Agent is the contract of one coding agent's hooks.
type Agent struct {
	// Name is the agent's name on the command line.
	Name string
	// EditEvent follows each call of a tool.
	EditEvent string
	// EditTools are the tools that write a file.
	EditTools []string
	// StopEvent comes when the agent wants to end its turn.
	StopEvent string

	// fileEvent, if not empty, follows an edit too. It names the file, and no tool.
	fileEvent string
	// showsMessages says that a reply can hold a message for the user.
	showsMessages bool
	// format returns the value whose JSON is the reply to an event.
	format func(Event, Reply) any
}

// The agents whose hooks speak JSON.
var (
	Claude = &Agent{
		Name: "claude", EditEvent: "PostToolUse", EditTools: []string{"Edit", "MultiEdit", "Write"}, StopEvent: "Stop",
		showsMessages: true, format: decisionFormat("block"),
	}
	Cursor = &Agent{
		Name: "cursor", EditEvent: "postToolUse", EditTools: []string{"Write"}, StopEvent: "stop",
		fileEvent: "afterFileEdit", format: cursorFormat,
	}
	Gemini = &Agent{
		Name: "gemini", EditEvent: "AfterTool", EditTools: []string{"write_file", "replace"}, StopEvent: "AfterAgent",
		showsMessages: true, format: decisionFormat("deny"),
	}

	agents = []*Agent{Claude, Cursor, Gemini}
)

// Named returns the agent of that name, or nil.
func Named(name string) *Agent {
	if i := slices.IndexFunc(agents, func(a *Agent) bool { return a.Name == name }); i >= 0 {
		return agents[i]
	}
	return nil
}

// Names returns the names of the agents.
func Names() (names []string) {
	for _, a := range agents {
		names = append(names, a.Name)
	}
	return names
}

// Encode returns what to print for a reply: one JSON object or nothing, and the message for the user if that cannot hold it.
func (a *Agent) Encode(event Event, reply Reply) (output []byte, unshown string) {
	if !a.showsMessages {
		unshown = reply.ForUser
		reply.ForUser = ""
	}
	if reply == (Reply{}) {
		return nil, unshown
	}
	return plainjson.MustMarshal(a.format(event, reply), ""), unshown
}

// decisionFormat returns the format of Claude Code and Gemini CLI, which differ in their word for blocking.
// A reply to an edit has no decision: Gemini CLI would put its reason in place of the tool's result.
func decisionFormat(block string) func(Event, Reply) any {
	return func(event Event, reply Reply) any {
		object := map[string]any{}
		switch {
		case reply.ForAgent == "":
		case event.Kind == Stop:
			object["decision"] = block
			object["reason"] = reply.ForAgent
		default:
			object["hookSpecificOutput"] = map[string]string{"hookEventName": event.Name, "additionalContext": reply.ForAgent}
		}
		if reply.ForUser != "" {
			object["systemMessage"] = reply.ForUser
		}
		return object
	}
}

func cursorFormat(event Event, reply Reply) any {
	if event.Kind == Stop {
		return map[string]string{"followup_message": reply.ForAgent}
	}
	return map[string]string{"additional_context": reply.ForAgent}
}
