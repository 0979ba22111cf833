package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/fixpack/fixpack/internal/text"
)

// A Kind says what an event means to fixpack.
type Kind int

// The kinds of event.
const (
	Other Kind = iota // it needs no reply
	Edit              // the agent has written a file
	Stop              // the agent wants to end its turn
)

// An Event is one call of a hook, whichever agent made it.
type Event struct {
	// Kind says what has happened.
	Kind Kind
	// Name is the agent's own name for the event.
	Name string
	// Session tells one conversation from another.
	Session string
	// Folders are those that the agent works in. There is at least one.
	Folders []string
	// File is the absolute path of the file of an [Edit].
	File string
	// Continuing says that a hook has blocked the agent's last stop.
	Continuing bool
}

// A payload has the fields that fixpack reads of any agent's input.
type payload struct {
	Event          string          `json:"hook_event_name"`
	SessionID      string          `json:"session_id"`
	ConversationID string          `json:"conversation_id"`
	Cwd            string          `json:"cwd"`
	WorkspaceRoots []string        `json:"workspace_roots"`
	ToolName       string          `json:"tool_name"`
	ToolInput      json.RawMessage `json:"tool_input"` // its shape depends on the tool
	FilePath       string          `json:"file_path"`
	StopHookActive bool            `json:"stop_hook_active"`
	LoopCount      int             `json:"loop_count"`
	Status         string          `json:"status"`
}

// Parse reads what the agent gives a hook on standard input.
func (a *Agent) Parse(input []byte) (Event, error) {
	var p payload
	if err := json.Unmarshal(bytes.TrimPrefix(input, []byte(text.BOM)), &p); err != nil {
		return Event{}, fmt.Errorf("standard input is not the JSON of a hook's event: %w", err)
	}
	if p.Event == "" {
		return Event{}, errors.New("standard input is not the JSON of a hook's event: it has no hook_event_name")
	}
	event := Event{
		Name:       p.Event,
		Session:    a.Name + " " + cmp.Or(p.ConversationID, p.SessionID),
		Folders:    p.WorkspaceRoots,
		Continuing: p.StopHookActive || p.LoopCount > 0,
	}
	if len(event.Folders) == 0 {
		event.Folders = []string{cmp.Or(p.Cwd, ".")}
	}
	switch {
	// Cursor also reports a turn that the user has aborted, or that has failed.
	case p.Event == a.StopEvent && (p.Status == "" || p.Status == "completed"):
		event.Kind = Stop
	case p.Event == a.fileEvent, p.Event == a.EditEvent && slices.Contains(a.EditTools, p.ToolName):
		file, err := p.editedFile(cmp.Or(p.Cwd, event.Folders[0]))
		if err != nil {
			return Event{}, err
		}
		event.Kind = Edit
		event.File = file
	}
	return event, nil
}

// editedFile returns the absolute path of the file that a payload names. A relative one starts at dir.
func (p *payload) editedFile(dir string) (string, error) {
	var input struct {
		FilePath string `json:"file_path"`
		Path     string `json:"path"`
	}
	_ = json.Unmarshal(p.ToolInput, &input) // an input of another shape names no file, which is the error below
	name := cmp.Or(p.FilePath, input.FilePath, input.Path)
	switch {
	case name == "":
		return "", fmt.Errorf("the %s event has no file_path, so the edit was not checked", p.Event)
	case filepath.IsAbs(name):
		return name, nil
	}
	return filepath.Abs(filepath.Join(dir, name))
}
