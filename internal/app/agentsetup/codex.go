package agentsetup

import (
	_ "embed" // for the instructions
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/plainjson"
)

// instructions is the section for AGENTS.md. Its first line marks it.
//
//go:embed instructions.md
var instructions string

func mergeInstructions(src string) (string, error) {
	section := strings.ReplaceAll(instructions, "\r\n", "\n") // a checkout may have converted it
	marker, _, _ := strings.Cut(section, "\n")
	if strings.Contains(src, marker) {
		return src, nil
	}
	return appendParagraph(src, section), nil
}

const codexServer = `[mcp_servers.fixpack]
command = "fixpack"
args = ["mcp"]
`

func mergeCodexConfig(src string) (string, error) {
	var config struct {
		Servers map[string]struct {
			Command string   `toml:"command"`
			Args    []string `toml:"args"`
		} `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(src), &config); err != nil {
		return "", fmt.Errorf("it does not parse (%w); correct it, and run this again", err)
	}
	for name, server := range config.Servers {
		if name == "fixpack" || runsServer().Match(plainjson.MustMarshal(server, "")) {
			return src, nil
		}
	}
	merged := appendParagraph(src, codexServer)
	if toml.Unmarshal([]byte(merged), new(map[string]any)) != nil {
		return "", errors.New(`no table can be added to its mcp_servers; add this there by hand: fixpack = { command = "fixpack", args = ["mcp"] }`)
	}
	return merged, nil
}
