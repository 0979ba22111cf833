package syntax

import "github.com/fixpack/fixpack/internal/syntax/treesitter"

var typeScriptLanguage = &Language{
	Name: "typescript",
	FileType: FileType{
		Extensions:         []string{".ts", ".mts", ".cts"},
		Literals:           scriptLiterals,
		IgnoresIndentation: true,
	},
	EditorIDs: map[string]string{"typescript": ".ts"},

	Comment:        "//",
	NamedAboveCode: true,

	Linters: []Linter{ESLint, Biome, TypeScript},
	Gates:   scriptGates,

	grammar:     treesitter.TypeScriptGrammar,
	parse:       parseNewer(newerTypeScript),
	nextCut:     nextTypeScriptCut,
	frameOf:     scriptFrame,
	classKinds:  scriptClassKinds,
	scopes:      scriptScope,
	stringKinds: scriptStringKinds,
	frames:      scriptFrames,
}

var tsxLanguage = &Language{
	Name: "tsx",
	FileType: FileType{
		Extensions:         []string{".tsx"},
		Literals:           scriptLiterals,
		IgnoresIndentation: true,
	},
	EditorIDs: map[string]string{"typescriptreact": ".tsx"},

	Comment: "//",

	Linters: []Linter{ESLint, Biome, TypeScript},
	Gates:   scriptGates,

	grammar:     treesitter.TSXGrammar,
	parse:       parseNewer(newerTypeScript),
	nextCut:     nextJSXCut,
	frameOf:     scriptFrame,
	classKinds:  scriptClassKinds,
	scopes:      scriptScope,
	stringKinds: scriptStringKinds,
	frames:      scriptFrames,
}

var newerTypeScript = append([]rewrite{
	{`\bexport +(type) +\*`, ""},
	{`[<,]\s*(in +out|in|out) +\w+\s*(?:[,>=]|extends\b)`, ""},
	{`(?:typeof +(import\([^()]*\))|(import\([^()]*\))\.[A-Z])`, "T"},
	{`\bkeyof +(readonly)\b`, ""},
	{`\b(abstract|await)\??:`, "name"},
	{`\b(default +function *)[(<]`, "function f"},
	{`[{\n]\s*(global) *\{`, ""},
	{`(?:[\w>\])}"]|\*/)(\r?\n)\s*<[\w\r\n]`, ";"}, // overloads with no semicolons
}, newerScript...)
