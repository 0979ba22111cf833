package python

import (
	"slices"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// Names are those of the kinds and fields in a tree. They are the names that tree-sitter's grammar has,
// so that what is written for all languages, such as the gates, reads Python too.
var Names = &flat.Names{Kinds: slices.Concat(tokenNames[:], nodeNames[tokenKinds:]), Fields: fieldNames[:]}

const (
	// nodeError holds the tokens of a statement, or of a header, that did not parse.
	nodeError = tokenKinds + iota

	// Statements and their clauses.
	nodeModule
	nodeBlock
	nodeExpressionStatement
	nodeAssignment
	nodeAugmentedAssignment
	nodePassStatement
	nodeBreakStatement
	nodeContinueStatement
	nodeReturnStatement
	nodeRaiseStatement
	nodeAssertStatement
	nodeDeleteStatement
	nodeGlobalStatement
	nodeNonlocalStatement
	nodeTypeAliasStatement
	nodeImportStatement
	nodeImportFromStatement
	nodeFutureImportStatement
	nodeAliasedImport
	nodeDottedName
	nodeRelativeImport
	nodeWildcardImport
	nodeIfStatement
	nodeElifClause
	nodeElseClause
	nodeForStatement
	nodeWhileStatement
	nodeTryStatement
	nodeExceptClause
	nodeExceptGroupClause
	nodeFinallyClause
	nodeWithStatement
	nodeWithClause
	nodeWithItem
	nodeAsPatternTarget
	nodeMatchStatement
	nodeCaseClause

	// Definitions.
	nodeFunctionDefinition
	nodeClassDefinition
	nodeDecoratedDefinition
	nodeDecorator
	nodeParameters
	nodeLambdaParameters
	nodeDefaultParameter
	nodeTypedParameter
	nodeTypedDefaultParameter
	nodeKeywordSeparator
	nodePositionalSeparator
	nodeType
	nodeTypeParameter

	// Expressions.
	nodeExpressionList
	nodeNamedExpression
	nodeConditionalExpression
	nodeLambda
	nodeYield
	nodeAwait
	nodeBooleanOperator
	nodeNotOperator
	nodeComparisonOperator
	nodeBinaryOperator
	nodeUnaryOperator
	nodeAttribute
	nodeSubscript
	nodeSlice
	nodeCall
	nodeArgumentList
	nodeKeywordArgument
	nodeListSplat
	nodeDictionarySplat
	nodeParenthesizedExpression
	nodeTuple
	nodeList
	nodeSet
	nodeDictionary
	nodePair
	nodeGeneratorExpression
	nodeListComprehension
	nodeSetComprehension
	nodeDictionaryComprehension
	nodeForInClause
	nodeIfClause
	nodeConcatenatedString
	nodeInterpolation
	nodeFormatSpecifier

	// The targets of assignments, and the patterns of case clauses.
	nodePatternList
	nodeTuplePattern
	nodeListPattern
	nodeListSplatPattern
	nodeDictionarySplatPattern
	nodeCasePattern
	nodeAsPattern
	nodeUnionPattern
	nodeComplexPattern
	nodeSplatPattern
	nodeDictPattern
	nodeClassPattern
	nodeKeywordPattern
)

var nodeNames = [...]string{
	nodeError: "ERROR",

	nodeModule: "module", nodeBlock: "block", nodeExpressionStatement: "expression_statement", nodeAssignment: "assignment",
	nodeAugmentedAssignment: "augmented_assignment", nodePassStatement: "pass_statement", nodeBreakStatement: "break_statement",
	nodeContinueStatement: "continue_statement", nodeReturnStatement: "return_statement", nodeRaiseStatement: "raise_statement",
	nodeAssertStatement: "assert_statement", nodeDeleteStatement: "delete_statement", nodeGlobalStatement: "global_statement",
	nodeNonlocalStatement: "nonlocal_statement", nodeTypeAliasStatement: "type_alias_statement",
	nodeImportStatement: "import_statement", nodeImportFromStatement: "import_from_statement",
	nodeFutureImportStatement: "future_import_statement", nodeAliasedImport: "aliased_import", nodeDottedName: "dotted_name",
	nodeRelativeImport: "relative_import", nodeWildcardImport: "wildcard_import", nodeIfStatement: "if_statement",
	nodeElifClause: "elif_clause", nodeElseClause: "else_clause", nodeForStatement: "for_statement",
	nodeWhileStatement: "while_statement", nodeTryStatement: "try_statement", nodeExceptClause: "except_clause",
	nodeExceptGroupClause: "except_group_clause", nodeFinallyClause: "finally_clause", nodeWithStatement: "with_statement",
	nodeWithClause: "with_clause", nodeWithItem: "with_item", nodeAsPatternTarget: "as_pattern_target",
	nodeMatchStatement: "match_statement", nodeCaseClause: "case_clause",

	nodeFunctionDefinition: "function_definition", nodeClassDefinition: "class_definition",
	nodeDecoratedDefinition: "decorated_definition", nodeDecorator: "decorator", nodeParameters: "parameters",
	nodeLambdaParameters: "lambda_parameters", nodeDefaultParameter: "default_parameter", nodeTypedParameter: "typed_parameter",
	nodeTypedDefaultParameter: "typed_default_parameter", nodeKeywordSeparator: "keyword_separator",
	nodePositionalSeparator: "positional_separator", nodeType: "type", nodeTypeParameter: "type_parameter",

	nodeExpressionList: "expression_list", nodeNamedExpression: "named_expression",
	nodeConditionalExpression: "conditional_expression", nodeLambda: "lambda", nodeYield: "yield", nodeAwait: "await",
	nodeBooleanOperator: "boolean_operator", nodeNotOperator: "not_operator", nodeComparisonOperator: "comparison_operator",
	nodeBinaryOperator: "binary_operator", nodeUnaryOperator: "unary_operator", nodeAttribute: "attribute",
	nodeSubscript: "subscript", nodeSlice: "slice", nodeCall: "call", nodeArgumentList: "argument_list",
	nodeKeywordArgument: "keyword_argument", nodeListSplat: "list_splat", nodeDictionarySplat: "dictionary_splat",
	nodeParenthesizedExpression: "parenthesized_expression", nodeTuple: "tuple", nodeList: "list", nodeSet: "set",
	nodeDictionary: "dictionary", nodePair: "pair", nodeGeneratorExpression: "generator_expression",
	nodeListComprehension: "list_comprehension", nodeSetComprehension: "set_comprehension",
	nodeDictionaryComprehension: "dictionary_comprehension", nodeForInClause: "for_in_clause", nodeIfClause: "if_clause",
	nodeConcatenatedString: "concatenated_string", nodeInterpolation: "interpolation", nodeFormatSpecifier: "format_specifier",

	nodePatternList: "pattern_list", nodeTuplePattern: "tuple_pattern", nodeListPattern: "list_pattern",
	nodeListSplatPattern: "list_splat_pattern", nodeDictionarySplatPattern: "dictionary_splat_pattern",
	nodeCasePattern: "case_pattern", nodeAsPattern: "as_pattern", nodeUnionPattern: "union_pattern",
	nodeComplexPattern: "complex_pattern", nodeSplatPattern: "splat_pattern", nodeDictPattern: "dict_pattern",
	nodeClassPattern: "class_pattern", nodeKeywordPattern: "keyword_pattern",
}

// A field is the part that a node plays in its parent. Most nodes have none.
type field uint8

const (
	noField field = iota
	fieldAlias
	fieldAlternative
	fieldArgument
	fieldArguments
	fieldAttribute
	fieldBody
	fieldCause
	fieldCondition
	fieldConsequence
	fieldDefinition
	fieldExpression
	fieldFunction
	fieldGuard
	fieldKey
	fieldLeft
	fieldModuleName
	fieldName
	fieldObject
	fieldOperator
	fieldOperators
	fieldParameters
	fieldReturnType
	fieldRight
	fieldSubject
	fieldSubscript
	fieldSuperclasses
	fieldType
	fieldTypeParameters
	fieldValue
)

var fieldNames = [...]string{
	fieldAlias: "alias", fieldAlternative: "alternative", fieldArgument: "argument", fieldArguments: "arguments",
	fieldAttribute: "attribute", fieldBody: "body", fieldCause: "cause", fieldCondition: "condition",
	fieldConsequence: "consequence", fieldDefinition: "definition", fieldExpression: "expression", fieldFunction: "function",
	fieldGuard: "guard", fieldKey: "key", fieldLeft: "left", fieldModuleName: "module_name", fieldName: "name",
	fieldObject: "object", fieldOperator: "operator", fieldOperators: "operators", fieldParameters: "parameters",
	fieldReturnType: "return_type", fieldRight: "right", fieldSubject: "subject", fieldSubscript: "subscript",
	fieldSuperclasses: "superclasses", fieldType: "type", fieldTypeParameters: "type_parameters", fieldValue: "value",
}
