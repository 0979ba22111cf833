package python

// A kind is that of a token or of a node. A token keeps its kind when it becomes a leaf of the tree.
type kind uint8

const (
	// tokEnd follows the last line.
	tokEnd kind = iota
	// tokNewline stands before each logical line, and after the last. Its span is the indentation that follows it.
	tokNewline
	// tokInvalid is a character that Python does not know.
	tokInvalid

	// Punctuation and operators.
	tokLeftParen
	tokRightParen
	tokLeftBracket
	tokRightBracket
	tokLeftBrace
	tokRightBrace
	tokComma
	tokSemicolon
	tokDot
	tokColon
	tokWalrus
	tokAssign
	tokArrow
	tokBang
	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokPercent
	tokAt
	tokTilde
	tokDoubleStar
	tokDoubleSlash
	tokBar
	tokCaret
	tokAmpersand
	tokLeftShift
	tokRightShift
	tokLess
	tokGreater
	tokLessEqual
	tokGreaterEqual
	tokEqual
	tokNotEqual

	// The operators of augmented assignments.
	tokPlusAssign
	tokMinusAssign
	tokStarAssign
	tokSlashAssign
	tokPercentAssign
	tokAtAssign
	tokDoubleStarAssign
	tokDoubleSlashAssign
	tokBarAssign
	tokCaretAssign
	tokAmpersandAssign
	tokLeftShiftAssign
	tokRightShiftAssign

	// Keywords.
	kwAnd
	kwAs
	kwAssert
	kwAsync
	kwAwait
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNonlocal
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield

	// Only their place gives these their kind. The soft keywords are names anywhere else.
	kwMatch
	kwCase
	kwType
	kwLazy
	kwWildcard
	tokNotIn
	tokIsNot
	tokSpecification // the colon in f"{x:>8}"

	// All kinds from here on are those of named nodes.
	tokName
	tokInteger
	tokFloat
	tokString
	tokStringStart // the prefix and quote of an f-string or a t-string
	tokStringEnd
	tokEllipsis
	kwNone
	kwTrue
	kwFalse

	tokenKinds // the number of them
)

var tokenNames = [tokenKinds]string{
	tokEnd: "end of the file", tokNewline: "end of the line", tokInvalid: "character",

	tokLeftParen: "(", tokRightParen: ")", tokLeftBracket: "[", tokRightBracket: "]", tokLeftBrace: "{", tokRightBrace: "}",
	tokComma: ",", tokSemicolon: ";", tokDot: ".", tokColon: ":", tokWalrus: ":=", tokAssign: "=", tokArrow: "->", tokBang: "!",
	tokPlus: "+", tokMinus: "-", tokStar: "*", tokSlash: "/", tokPercent: "%", tokAt: "@", tokTilde: "~", tokDoubleStar: "**",
	tokDoubleSlash: "//", tokBar: "|", tokCaret: "^", tokAmpersand: "&", tokLeftShift: "<<", tokRightShift: ">>", tokLess: "<",
	tokGreater: ">", tokLessEqual: "<=", tokGreaterEqual: ">=", tokEqual: "==", tokNotEqual: "!=",

	tokPlusAssign: "+=", tokMinusAssign: "-=", tokStarAssign: "*=", tokSlashAssign: "/=", tokPercentAssign: "%=",
	tokAtAssign: "@=", tokDoubleStarAssign: "**=", tokDoubleSlashAssign: "//=", tokBarAssign: "|=", tokCaretAssign: "^=",
	tokAmpersandAssign: "&=", tokLeftShiftAssign: "<<=", tokRightShiftAssign: ">>=",

	kwAnd: "and", kwAs: "as", kwAssert: "assert", kwAsync: "async", kwAwait: "await", kwBreak: "break", kwClass: "class",
	kwContinue: "continue", kwDef: "def", kwDel: "del", kwElif: "elif", kwElse: "else", kwExcept: "except", kwFinally: "finally",
	kwFor: "for", kwFrom: "from", kwGlobal: "global", kwIf: "if", kwImport: "import", kwIn: "in", kwIs: "is", kwLambda: "lambda",
	kwNonlocal: "nonlocal", kwNot: "not", kwOr: "or", kwPass: "pass", kwRaise: "raise", kwReturn: "return", kwTry: "try",
	kwWhile: "while", kwWith: "with", kwYield: "yield",

	kwMatch: "match", kwCase: "case", kwType: "type", kwLazy: "lazy", kwWildcard: "_", tokNotIn: "not in", tokIsNot: "is not",
	tokSpecification: ":",

	tokName: "identifier", tokInteger: "integer", tokFloat: "float", tokString: "string", tokStringStart: "string_start",
	tokStringEnd: "string_end", tokEllipsis: "ellipsis", kwNone: "none", kwTrue: "true", kwFalse: "false",
}

func (k kind) isOperator() bool { return tokLeftParen <= k && k <= tokRightShiftAssign }

func (k kind) isAugmentedAssign() bool { return tokPlusAssign <= k && k <= tokRightShiftAssign }

func (k kind) isKeyword() bool { return kwAnd <= k && k <= kwYield }

func (k kind) isNamed() bool { return k >= tokName }

// A token is a span of the source.
type token struct {
	start, end uint32
	kind       kind
}
