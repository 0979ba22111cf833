package catalog

import "github.com/fixpack/fixpack/packs"

func ruff() *Tool {
	return &Tool{
		Name:      "ruff",
		Prefix:    "RUFF",
		Languages: []string{"python"},
		Twins: map[string][]string{
			"PY-S101-UNSAFE-HTTP":       {"RUFF-S113"},
			"PY-S201-SUBPROCESS-CHECK":  {"RUFF-PLW1510"},
			"PY-I101-IMPORT-SORT":       {"RUFF-I001"},
			"PY-E201-BROAD-EXCEPT":      {"RUFF-E722", "RUFF-BLE001"},
			"PY-Q201-ASSERT-IN-NONTEST": {"RUFF-S101"},
			"PY-Q202-PRINT-IN-SRC":      {"RUFF-T201"},
			"PY-Q203-EVAL-EXEC":         {"RUFF-S307", "RUFF-S102"},
			"PY-S310-TRAILING-WS":       {"RUFF-W291", "RUFF-W293"},
			"PY-S311-EOF-NL":            {"RUFF-W292", "RUFF-W391"},
			"PY-S312-BLANKLINES":        {"RUFF-E303"},
			"AST-C101-COMPLEXITY":       {"RUFF-C901"},
			"AST-C102-PARAMETERS":       {"RUFF-PLR0913"},
		},
		Replaces:         []string{"PY-I101-IMPORT-SORT"},
		Gates:            []string{"RUFF-C901", "RUFF-PLR0904", "RUFF-PLR0911", "RUFF-PLR0912", "RUFF-PLR0913", "RUFF-PLR0914", "RUFF-PLR0915", "RUFF-PLR0917", "RUFF-PLR1702"},
		OrganizesImports: []string{"RUFF-I001", "RUFF-I002"},
		Recipes:          withPrefix("RUFF", ruffRecipes()),
	}
}

// ruffRecipes are written as withPrefix reads them. RUFF_SIMPLIFY takes what is best read together, in one
// function. What it leaves is spread over the file, and is grouped by the two narrower themes after it.
func ruffRecipes() []packs.Recipe {
	return []packs.Recipe{
		{
			ID: "RUFF_MODERNIZE", Context: packs.File, Description: "Forms that newer Python has replaced",
			Rules: []string{"UP006 UP035", "UP007 UP045 UP037 FA RUF013 RUF036", "UP030 UP031 UP032 FLY RUF010", "UP YTT"},
		},
		{
			ID: "RUFF_IMPORTS", Context: packs.File, Description: "Imports that are unused, unsorted or out of place",
			Rules: []string{"I", "F401", "F403 F404 F405 E401 E402 PLC0414 PLC0415 PLR0402", "TID ICN TC"},
		},
		{
			ID: "RUFF_UNUSED", Context: packs.File, Description: "Imports, names and code that nothing uses",
			Rules: []string{"F401 F811", "F841 F842 B007 RUF059", "ARG", "PIE790 PIE794 ERA RUF100"},
		},
		{
			ID: "RUFF_SIMPLIFY", Context: packs.Function, Description: "Roundabout code in one function",
			Rules: []string{
				"RET PLR1711",
				"SIM PLR1714 PLR1716 PLR1730 PLR5501",
				"C4 PERF1 PERF4 RUF005 RUF015",
				"PIE800 PIE804 PIE807 PIE808 PIE810 B009 B010 B043 F541 FURB",
			},
		},
		{
			ID: "RUFF_COLLECTIONS", Context: packs.File, Description: "Roundabout ways to build or search a list, set or dict",
			Rules: []string{"C4", "SIM118 SIM401 SIM9", "PERF1 PERF4 PIE800 PIE804 PIE807 RUF005 RUF015"},
		},
		{
			ID: "RUFF_CONTROL_FLOW", Context: packs.File, Description: "Branches, conditions and returns that can be plainer",
			Rules: []string{
				"RET PLR1711",
				"SIM102 SIM103 SIM108 SIM110 SIM114 SIM116 PLR1730 PLR5501",
				"SIM101 SIM109 SIM2 SIM3 PIE810 PLR1714 PLR1716",
				"SIM105 SIM117",
			},
		},
		{
			ID: "RUFF_EXCEPTIONS", Context: packs.File, Description: "How exceptions are raised and caught",
			Rules: []string{
				"B904 TRY2 TRY3 RSE",
				"E722 BLE S110 S112 SIM105",
				"B012 B013 B014 B025 B029 B030 SIM107",
				"EM TRY0",
			},
		},
		{
			ID: "RUFF_BUGS", Context: packs.File, Description: "Likely bugs",
			Rules: []string{"F402 F50 F52 F6 F7 F82 F9", "B", "PLE PLW", "RUF006 RUF008 RUF009 RUF012 ASYNC DTZ"},
		},
		{
			ID: "RUFF_DEBUGGING", Context: packs.File, Description: "Prints, breakpoints and asserts",
			Rules: []string{"T20", "T10", "S101"},
		},
		{
			ID: "RUFF_SECURITY", Context: packs.File, Description: "Code that an attacker may be able to use",
			Rules: []string{"S1", "S2 S3 S4", "S5", "S6 S7"},
		},
		{
			ID: "RUFF_COMPLEXITY", Context: packs.Function, Description: "A function that does too much",
			Rules: []string{"C90 PLR0911 PLR0912 PLR0916 PLR1702", "PLR0913 PLR0917", "PLR0914 PLR0915"},
		},
		{
			ID: "RUFF_ANNOTATIONS", Context: packs.File, Description: "Type annotations that are missing or vague",
			Rules: []string{"ANN0", "ANN2", "ANN4 PYI"},
		},
		{
			ID: "RUFF_DOCSTRINGS", Context: packs.File, Description: "Docstrings that are missing or badly laid out",
			Rules: []string{"D1", "D2 D3", "D4 DOC"},
		},
		{
			ID: "RUFF_PYTEST", Context: packs.File, Description: "Tests that do not follow pytest's style",
			Rules: []string{"PT009 PT027", "PT006 PT007 PT014", "PT"},
		},
		{
			ID: "RUFF_PATHLIB", Context: packs.File, Description: "Calls that pathlib replaces",
			Rules: []string{"PTH"},
		},
		{
			ID: "RUFF_LOGGING", Context: packs.File, Description: "Misuse of logging",
			Rules: []string{"G", "LOG TRY4"},
		},
		{
			ID: "RUFF_NAMING", Context: packs.File, Description: "Names that break convention or hide a builtin",
			Rules: []string{"N", "A", "E741 E742 E743"},
		},
		{
			ID: "RUFF_STYLE", Context: packs.File, Description: "Layout, quotes and commas",
			Rules: []string{"E1 E2 E3 W1 W2 W3", "E5 W5", "E70 E71 E731", "Q COM ISC W6"},
		},
	}
}
