package hook

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"hook_event_name": "PostToolUse", "cwd": "/p", "tool_name": "Edit", "tool_input": {"file_path": "/p/a.py"}}`)
	f.Add(`{"hook_event_name": "AfterTool", "tool_name": "replace", "tool_input": {"file_path": "a.py"}}`)
	f.Add(`{"hook_event_name": "afterFileEdit", "workspace_roots": ["/p", ""], "file_path": "../a.py"}`)
	f.Add(`{"hook_event_name": "postToolUse", "tool_name": "Write", "tool_input": "{}"}`)
	f.Add("\ufeff" + `{"hook_event_name": "stop", "status": "completed", "loop_count": 2}`)
	f.Add(`{"hook_event_name": "Stop", "session_id": "../x", "stop_hook_active": true}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, agent := range agents {
			event, err := agent.Parse([]byte(input))
			if err != nil {
				continue
			}
			if len(event.Folders) == 0 || (event.Kind == Edit) != filepath.IsAbs(event.File) {
				t.Fatalf("%s: the event lacks its folder or file: %+v", agent.Name, event)
			}
			output, _ := agent.Encode(event, Reply{ForAgent: input, ForUser: input})
			var object map[string]any
			if err := json.Unmarshal(output, &object); err != nil {
				t.Fatalf("%s: the reply %q is not one JSON object: %v", agent.Name, output, err)
			}
			if event.Kind == Edit && object["decision"] != nil {
				t.Fatalf("%s: the reply to an edit has a decision: %s", agent.Name, output)
			}
		}
	})
}
