package catalog

import "github.com/fixpack/fixpack/packs"

func biome() *Tool {
	return &Tool{
		Name:       "biome",
		Prefix:     "BIOME",
		Languages:  []string{"javascript", "typescript", "tsx"},
		Extensions: []string{".json", ".jsonc", ".css", ".graphql", ".gql"},
		Twins: map[string][]string{
			"JS-E201-EMPTY-CATCH":      {"BIOME-noEmptyBlockStatements"},
			"JS-Q203-EVAL":             {"BIOME-noGlobalEval"},
			"AST-C102-PARAMETERS":      {"BIOME-useMaxParams"},
			"AST-C104-FUNCTION-LENGTH": {"BIOME-noExcessiveLinesPerFunction"},
		},
		Gates:   []string{"BIOME-noExcessiveCognitiveComplexity", "BIOME-noExcessiveLinesPerFunction", "BIOME-useMaxParams"},
		Recipes: withPrefix("BIOME", biomeRecipes()),
	}
}

// biomeRecipes are written as withPrefix reads them.
func biomeRecipes() []packs.Recipe {
	return []packs.Recipe{
		{
			ID: "BIOME_MODERNIZE", Context: packs.File, Description: "Forms that newer JavaScript has replaced",
			Rules: []string{
				"noVar useConst noInnerDeclarations noRedundantUseStrict",
				"useArrowFunction noArguments noUselessThisAlias useSpreadOverApply",
				"useTemplate noUselessStringConcat",
				"useOptionalChain useObjectSpread useExponentiationOperator useNumericLiterals useForOf noForEach",
				"noGlobalIsNan noGlobalIsFinite useNumberNamespace noPrototypeBuiltins useDateNow useFlatMap useAtIndex noSubstr",
			},
		},
		{
			ID: "BIOME_IMPORTS", Context: packs.File, Description: "Imports that are unused or in an old form",
			Rules: []string{
				"noUnusedImports",
				"useImportType useExportType",
				"useNodejsImportProtocol useImportExtensions noCommonJs",
			},
		},
		{
			ID: "BIOME_UNUSED", Context: packs.File, Description: "Imports, names and code that nothing uses",
			Rules: []string{
				"noUnusedImports noUnusedVariables noUnusedPrivateClassMembers noUnusedLabels",
				"noUnusedFunctionParameters",
				"noUnreachable noEmptyBlock noEmptyBlockStatements",
			},
		},
		{
			ID: "BIOME_SIMPLIFY", Context: packs.Function, Description: "Roundabout code in one function",
			Rules: []string{
				"noUselessElse noNegationElse noNestedTernary useCollapsed* useSimplifiedLogicExpression",
				"noUseless* noExtraBooleanCast noUnusedTemplateLiteral",
				"useLiteralKeys useShorthandAssign useRegexLiterals useIndexOf useMathMinMax useWhile",
			},
		},
		{
			ID: "BIOME_BUGS", Context: packs.File, Description: "Likely bugs",
			Rules: []string{
				"noDoubleEquals useIsNan useValidTypeof noSelfCompare noCompareNegZero noUnsafeNegation noConstant*",
				`noAssignInExpressions noCommaOperator noSelfAssign noConstAssign noClassAssign noFunctionAssign noImportAssign
				noGlobalAssign noCatchAssign`,
				"noUndeclaredVariables noRedeclare noShadowRestrictedNames noInvalid* noUnknown*",
				"noDuplicate* noFallthroughSwitchClause noSwitchDeclarations",
				"useIterableCallbackReturn useGetterReturn noUnsafeFinally noUnsafeOptionalChaining noSparseArray useParseIntRadix",
			},
		},
		{
			ID: "BIOME_TYPE_SAFETY", Context: packs.File, Description: "Ways round the type checker",
			Rules: []string{
				"noExplicitAny noImplicitAnyLet noEvolvingTypes",
				"noBannedTypes noEmptyInterface noConfusingVoidType",
				"noNonNull* noExtraNonNullAssertion noTsIgnore",
			},
		},
		{
			ID: "BIOME_REACT", Context: packs.File, Description: "Misuse of React",
			Rules: []string{
				"useExhaustiveDependencies useHookAtTopLevel",
				"useJsxKeyInIterable noArrayIndexKey",
				"noChildrenProp noNestedComponentDefinitions noComponentHookFactories",
			},
		},
		{
			ID: "BIOME_ACCESSIBILITY", Context: packs.File, Description: "Markup that some people cannot use",
			Rules: []string{
				`useAltText noSvgWithoutTitle noLabelWithoutControl useAnchorContent useHeadingContent useHtmlLang useIframeTitle
				useMediaCaption`,
				"useAria* useValidAria* noAria* noRedundantRoles useSemanticElements",
				`useKeyWith* useButtonType useValidAnchor useFocusableInteractive noStaticElementInteractions noNoninteractive*
				noAutofocus`,
			},
		},
		{
			ID: "BIOME_COMPLEXITY", Context: packs.Function, Description: "A function that does too much",
			Rules: []string{
				"noExcessiveCognitiveComplexity noExcessiveNestedCallbacks",
				"useMaxParams",
				"noExcessiveLinesPerFunction",
			},
		},
		{
			ID: "BIOME_STYLE", Context: packs.File, Description: "Code that is not written the agreed way",
			Rules: []string{
				"useBlockStatements useSingleVarDeclarator noYodaExpression useSelfClosingElements",
				"useConsistent* useShorthandFunctionType noInferrableTypes useAsConstAssertion",
				"useNamingConvention",
			},
		},
	}
}
