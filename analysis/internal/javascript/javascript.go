// Package javascript holds the rules for JavaScript and TypeScript, one to a file.
package javascript

import "github.com/fixpack/fixpack/analysis/internal/rule"

// Rules lists the JavaScript and TypeScript rules.
var Rules = []*rule.Rule{fetchNoSignal, emptyCatch, eval}

// Language holds the hooks of JavaScript and TypeScript.
var Language = rule.Language{Prepare: prepare}

var inScripts = []string{"javascript", "typescript", "tsx"}
