package flat

// MaxDepth is how many levels a tree may have below its root. Code that reads a tree may recurse that deep.
// Each operator of a chain such as a + b + c makes a level.
const MaxDepth = 10_000

// A Limit is a reason why a parser gave up on a text that may well be valid.
// Each counts size or work and never time, so it depends on the text alone.
type Limit string

// The limits.
const (
	TooDeep   Limit = "the limit on nesting"
	TooLarge  Limit = "the limit on a parse's memory"
	TooCostly Limit = "the limit on a parse's work"
	TooLong   Limit = "the limit on a file's size"
)

func (l Limit) Error() string { return string(l) }
