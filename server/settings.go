package server

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// section is the name of fixpack's settings among the editor's.
const section = "fixpack"

// A configuration is what the server remembers about changes of the settings.
type configuration struct {
	// initial holds the initialization options, which later settings are laid over.
	initial session.Settings

	mu sync.Mutex
	// generation counts the changes, so that a late answer from the client cannot undo a newer one.
	generation int
}

func (c *configuration) nextGeneration() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	return c.generation
}

// readSettings lays a JSON object, which may be wrapped in a "fixpack" key, over base.
// A bad value is reported to the user, and the other settings still take effect.
func readSettings(c *client, base session.Settings, raw []byte) session.Settings {
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil {
		return base // clients send null, and Lua's empty table is a list
	}
	if inner, ok := values[section]; ok {
		settings := readSettings(c, base, inner)
		// A plugin may set this beside settings that it passes on from the folder.
		settings.Restricted = settings.Restricted || string(values["restricted"]) == "true"
		return settings
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		// An empty value means "not set", except for hideDiagnostics, where it clears an earlier list.
		if isUnset := slices.Contains([]string{"null", `""`, "[]"}, string(value)); isUnset && key != "hideDiagnostics" {
			continue
		}
		if allowed := setSetting(&base, key, value); allowed != "" {
			c.Warn("the setting %s must be %s, not %s.", key, allowed, value)
		}
	}
	return base
}

// setSetting changes one setting. If the value is bad, it returns which values are allowed.
// Keys that it does not know belong to the editor's plugin.
func setSetting(settings *session.Settings, key string, value []byte) (allowed string) {
	switch key {
	case "fixOnSave":
		return assign(&settings.FixOnSave, value, "true or false")
	case "policy":
		return assign(&settings.Policy, value, "the path of a policy file")
	case "patchFormat":
		return assign(&settings.PatchFormat, value, `"v4a" or "compact"`, patch.V4A, patch.Compact)
	case "logLevel":
		return assign(&settings.LogLevel, value, `"debug", "info", "warn" or "error"`,
			zap.DebugLevel, zap.InfoLevel, zap.WarnLevel, zap.ErrorLevel)
	case "languages":
		var languages map[string]bool
		if json.Unmarshal(value, &languages) != nil {
			return `an object such as {"yaml": false}`
		}
		settings.Languages = languages
	case "hideDiagnostics":
		var linters []string
		if json.Unmarshal(value, &linters) != nil {
			return `a list of linters, such as ["ruff"]`
		}
		settings.HideDiagnostics = linters
	case "workspaceDiagnostics":
		return assign(&settings.WorkspaceDiagnostics, value, "true or false")
	case "restricted":
		return assign(&settings.Restricted, value, "true or false")
	}
	return ""
}

// assign decodes raw into setting, and returns "". If raw has another type, or there are
// choices and it is none of them, assign leaves setting alone and returns allowed.
func assign[T comparable](setting *T, raw []byte, allowed string, choices ...T) string {
	var value T
	if json.Unmarshal(raw, &value) != nil {
		return allowed
	}
	if len(choices) > 0 && !slices.Contains(choices, value) {
		return allowed
	}
	*setting = value
	return ""
}

// didChangeConfiguration takes the settings that a client sends along. Other clients send none, and want to be asked.
func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	var sent map[string]json.RawMessage
	if json.Unmarshal(params.Settings, &sent) == nil && len(sent) > 0 {
		s.applySettings(s.configuration.nextGeneration(), params.Settings)
		if sent[section] != nil {
			return nil
		}
	}
	s.fetchSettings()
	return nil
}

// fetchSettings asks the client for its settings, without waiting for the answer.
func (s *server) fetchSettings() {
	if !s.client.can.configuration {
		return
	}
	generation := s.configuration.nextGeneration()
	s.background.Go("settings", func(ctx context.Context) {
		var answers []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(section)}}}
		err := s.client.call(ctx, protocol.MethodWorkspaceConfiguration, params, &answers)
		if err == nil && len(answers) == 1 && string(answers[0]) != "null" {
			s.applySettings(generation, answers[0])
		}
	})
}

// applySettings lays the client's settings over the initialization options, unless a later change has begun.
func (s *server) applySettings(generation int, raw []byte) {
	settings := readSettings(s.client, s.configuration.initial, raw)
	// These settings may come from the folder itself, which must not be able to lift the restriction.
	settings.Restricted = s.configuration.initial.Restricted
	s.configuration.mu.Lock()
	defer s.configuration.mu.Unlock()
	if generation != s.configuration.generation {
		return
	}
	s.logLevel.SetLevel(settings.LogLevel)
	if changed := s.session.SetSettings(settings); changed {
		s.refreshClient()
		s.listWatch.hasChanged.Store(true)
	}
}
