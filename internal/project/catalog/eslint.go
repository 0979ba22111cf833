package catalog

import "github.com/fixpack/fixpack/packs"

func eslint() *Tool {
	return &Tool{
		Name:       "eslint",
		Prefix:     "ESLINT",
		Languages:  []string{"javascript", "typescript", "tsx"},
		Extensions: []string{".vue", ".svelte", ".astro"},
		Twins: map[string][]string{
			"JS-E201-EMPTY-CATCH":      {"ESLINT-no-empty"},
			"JS-Q203-EVAL":             {"ESLINT-no-eval"},
			"AST-C101-COMPLEXITY":      {"ESLINT-complexity"},
			"AST-C102-PARAMETERS":      {"ESLINT-max-params", "ESLINT-@typescript-eslint/max-params"},
			"AST-C104-FUNCTION-LENGTH": {"ESLINT-max-lines-per-function"},
		},
		Gates: []string{
			"ESLINT-complexity", "ESLINT-max-params", "ESLINT-@typescript-eslint/max-params", "ESLINT-max-lines-per-function", "ESLINT-max-statements",
		},
		FileGates: []string{"ESLINT-max-lines", "ESLINT-max-classes-per-file"},
		OrganizesImports: []string{
			"ESLINT-sort-imports", "ESLINT-import/order", "ESLINT-import-x/order", "ESLINT-simple-import-sort/imports",
		},
		Recipes: withPrefix("ESLINT", eslintRecipes()),
	}
}

// eslintRecipes are written as withPrefix reads them. They name the rules of ESLint and typescript-eslint, and
// some common plugins as wholes.
func eslintRecipes() []packs.Recipe {
	return []packs.Recipe{
		{
			ID: "ESLINT_MODERNIZE", Context: packs.File, Description: "Forms that newer JavaScript has replaced",
			Rules: []string{
				"no-var prefer-const",
				"prefer-arrow-callback prefer-rest-params prefer-spread @typescript-eslint/no-this-alias",
				"prefer-template no-useless-concat",
				"object-shorthand prefer-destructuring prefer-object-* @typescript-eslint/prefer-destructuring",
				`logical-assignment-operators prefer-exponentiation-operator prefer-numeric-literals
				@typescript-eslint/prefer-optional-chain @typescript-eslint/prefer-nullish-coalescing
				@typescript-eslint/prefer-for-of @typescript-eslint/prefer-includes @typescript-eslint/prefer-find
				@typescript-eslint/prefer-string-starts-ends-with`,
			},
		},
		{
			ID: "ESLINT_UNUSED", Context: packs.File, Description: "Imports, names and code that nothing uses",
			Rules: []string{
				`no-unused-vars no-unused-private-class-members no-unused-labels unused-imports/*
				@typescript-eslint/no-unused-vars @typescript-eslint/no-unused-private-class-members`,
				"no-useless-assignment no-unreachable no-unreachable-loop",
				"no-empty no-empty-function no-empty-static-block @typescript-eslint/no-empty-function",
			},
		},
		{
			ID: "ESLINT_IMPORTS", Context: packs.File, Description: "Imports that are unsorted, repeated or in an old form",
			Rules: []string{
				"sort-imports simple-import-sort/*",
				"no-duplicate-imports import/* import-x/*",
				`@typescript-eslint/consistent-type-imports @typescript-eslint/consistent-type-exports
				@typescript-eslint/no-import-type-side-effects @typescript-eslint/no-require-imports`,
			},
		},
		{
			ID: "ESLINT_SIMPLIFY", Context: packs.Function, Description: "Roundabout code in one function",
			Rules: []string{
				"no-else-return no-lonely-if no-negated-condition no-nested-ternary no-unneeded-ternary",
				"no-useless-* no-extra-bind no-extra-boolean-cast no-extra-label no-undef-init no-lone-blocks",
				"@typescript-eslint/no-unnecessary-* @typescript-eslint/no-useless-*",
				"arrow-body-style dot-notation operator-assignment @typescript-eslint/dot-notation",
			},
		},
		{
			ID: "ESLINT_PROMISES", Context: packs.File, Description: "Promises that are dropped or misused",
			Rules: []string{
				"@typescript-eslint/no-floating-promises @typescript-eslint/no-misused-promises",
				`require-await no-await-in-loop @typescript-eslint/await-thenable @typescript-eslint/require-await
				@typescript-eslint/return-await`,
				"no-async-promise-executor no-promise-executor-return prefer-promise-reject-errors require-atomic-updates promise/*",
			},
		},
		{
			ID: "ESLINT_BUGS", Context: packs.File, Description: "Likely bugs",
			Rules: []string{
				`eqeqeq no-eq-null use-isnan valid-typeof no-self-compare no-compare-neg-zero no-unsafe-negation no-constant-*
				no-cond-assign`,
				`no-undef no-redeclare no-unassigned-vars no-const-assign no-class-assign no-func-assign no-import-assign
				no-global-assign no-ex-assign no-self-assign`,
				"no-dupe-* no-duplicate-case no-fallthrough no-case-declarations",
				`array-callback-return getter-return no-setter-return no-unsafe-finally no-unsafe-optional-chaining for-direction
				no-sparse-arrays no-prototype-builtins no-unexpected-multiline preserve-caught-error no-unused-expressions
				@typescript-eslint/no-unused-expressions`,
			},
		},
		{
			ID: "ESLINT_TYPE_SAFETY", Context: packs.File, Description: "Ways round the type checker",
			Rules: []string{
				`@typescript-eslint/no-explicit-any @typescript-eslint/no-empty-object-type
				@typescript-eslint/no-wrapper-object-types`,
				"@typescript-eslint/no-unsafe-*",
				"@typescript-eslint/no-non-null-* @typescript-eslint/ban-ts-comment",
			},
		},
		{
			ID: "ESLINT_TYPE_STYLE", Context: packs.File, Description: "Types that are not written the agreed way",
			Rules: []string{
				`@typescript-eslint/consistent-type-definitions @typescript-eslint/consistent-indexed-object-style
				@typescript-eslint/prefer-function-type @typescript-eslint/array-type @typescript-eslint/method-signature-style`,
				`@typescript-eslint/no-inferrable-types @typescript-eslint/consistent-generic-constructors
				@typescript-eslint/consistent-type-assertions @typescript-eslint/prefer-as-const`,
				"@typescript-eslint/explicit-*",
			},
		},
		{
			ID: "ESLINT_REACT", Context: packs.File, Description: "Misuse of React",
			Rules: []string{"react-hooks/*", "react/*"},
		},
		{
			ID: "ESLINT_ACCESSIBILITY", Context: packs.File, Description: "Markup that some people cannot use",
			Rules: []string{"jsx-a11y/*"},
		},
		{
			ID: "ESLINT_COMPLEXITY", Context: packs.Function, Description: "A function that does too much",
			Rules: []string{
				"complexity max-depth max-nested-callbacks",
				"max-params @typescript-eslint/max-params",
				"max-lines-per-function max-statements",
			},
		},
		{
			ID: "ESLINT_STYLE", Context: packs.File, Description: "Layout, quotes and braces",
			Rules: []string{
				"@stylistic/* prettier/*",
				`indent semi no-extra-semi quotes quote-props comma-* space-* spaced-comment keyword-spacing key-spacing
				object-curly-spacing brace-style`,
				"eol-last no-trailing-spaces no-multi-spaces no-multiple-empty-lines padded-blocks",
				"curly yoda one-var no-implicit-coercion",
			},
		},
	}
}
