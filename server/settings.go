package server

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/fixpack/fixpack/patch"
)

const (
	section       = "fixpack"
	defaultFormat = patch.V4A
)

// settings are the user's choices in the editor. The team's are in the policy.
type settings struct {
	FixOnSave   bool
	Policy      string
	PatchFormat patch.Format
	LogLevel    zapcore.Level
	Languages   map[string]bool
}

// enables reports whether a language is switched on, as each is by default.
func (c settings) enables(language string) bool {
	on, named := c.Languages[language]
	return on || !named
}

// readSettings lays a JSON object, which may be wrapped in a "fixpack" key,
// over base. A bad value is reported, and costs no other setting.
func (s *server) readSettings(base settings, raw []byte) settings {
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil {
		return base // clients send null, and Lua's empty table is a list
	}
	if inner, ok := values[section]; ok {
		return s.readSettings(base, inner)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if value := values[key]; !slices.Contains([]string{"null", `""`, "[]"}, string(value)) {
			if allowed := base.set(key, value); allowed != "" {
				s.warn("the setting %s must be %s, not %s.", key, allowed, value)
			}
		}
	}
	return base
}

// set changes one setting, or else says which values it allows. Keys that it
// does not know belong to the editor's plugin.
func (c *settings) set(key string, value []byte) (allowed string) {
	switch key {
	case "fixOnSave":
		return assign(&c.FixOnSave, value, "true or false")
	case "policy":
		return assign(&c.Policy, value, "the path of a policy file")
	case "patchFormat":
		return assign(&c.PatchFormat, value, `"v4a" or "compact"`, patch.V4A, patch.Compact)
	case "logLevel":
		return assign(&c.LogLevel, value, `"debug", "info", "warn" or "error"`,
			zap.DebugLevel, zap.InfoLevel, zap.WarnLevel, zap.ErrorLevel)
	case "languages":
		var languages map[string]bool
		if json.Unmarshal(value, &languages) != nil {
			return `an object such as {"yaml": false}`
		}
		c.Languages = languages
	}
	return ""
}

func assign[T comparable](setting *T, raw []byte, allowed string, choices ...T) string {
	var value T
	if json.Unmarshal(raw, &value) != nil || len(choices) > 0 && !slices.Contains(choices, value) {
		return allowed
	}
	*setting = value
	return ""
}

// didChangeConfiguration takes the settings that a client sends along. Others send none, and want to be asked.
func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	var sent map[string]json.RawMessage
	if json.Unmarshal(params.Settings, &sent) == nil && len(sent) > 0 {
		s.configure(s.configurations.Add(1), params.Settings)
		if sent[section] != nil {
			return nil
		}
	}
	s.fetchSettings()
	return nil
}

func (s *server) fetchSettings() {
	if !s.client.configures {
		return
	}
	turn := s.configurations.Add(1)
	s.spawn("settings", func(ctx context.Context) {
		var answers []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(section)}}}
		_, err := s.conn.Call(ctx, protocol.MethodWorkspaceConfiguration, params, &answers)
		if err == nil && len(answers) == 1 && string(answers[0]) != "null" {
			s.configure(turn, answers[0])
		}
	})
}

// configure lays the configuration section over the initialization options,
// unless a later turn has begun.
func (s *server) configure(turn int64, raw []byte) {
	chosen, changed := s.readSettings(s.initial, raw), false
	s.update(func(snap *snapshot) {
		if turn != s.configurations.Load() || reflect.DeepEqual(chosen, snap.settings) {
			return
		}
		if chosen.Policy != snap.settings.Policy || chosen.PatchFormat != snap.settings.PatchFormat {
			snap.roots = newRoots(snap.roots.folders, chosen)
		}
		s.logLevel.SetLevel(chosen.LogLevel)
		snap.settings, changed = chosen, true
	})
	if changed {
		s.refreshClient()
	}
}
