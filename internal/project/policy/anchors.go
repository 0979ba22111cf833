package policy

import "time"

// DefaultRerankTimeout is the time limit of a reranker if the policy has none.
const DefaultRerankTimeout = 60 * time.Second

// A Reranker is a command that is given a request and its best anchors, and chooses among them.
type Reranker struct {
	// Command is the program and its arguments. It is nil if Shell is set.
	Command []string
	// Shell is a command line for the system's shell. It is empty if Command is set.
	Shell string
	// Dir is the folder in which it runs, as for a [Linter].
	Dir string
	// Timeout is how long one run may take. It is never zero.
	Timeout time.Duration
}

func (r *reader) readAnchors(v value) {
	reranker := &Reranker{Dir: r.policy.dir, Timeout: DefaultRerankTimeout}
	v.readTable(keyReaders{
		"lexicon":        r.readLexicon,
		"rerank":         commandOrLineInto(&reranker.Command, &reranker.Shell, `["llm", "-m", "small"] or "claude -p"`),
		"rerank_timeout": secondsInto(&reranker.Timeout),
	})
	if len(reranker.Command) > 0 || reranker.Shell != "" {
		r.policy.Reranker = reranker
	}
}

func (r *reader) readLexicon(v value) {
	r.policy.Lexicon = map[string][]string{}
	for _, entry := range v.asTable() {
		if word, ok := entry.raw.(string); ok {
			r.policy.Lexicon[entry.key] = []string{word}
			continue
		}
		for _, item := range entry.asList("a word or a list of words") {
			word, _ := item.asString()
			r.policy.Lexicon[entry.key] = append(r.policy.Lexicon[entry.key], word)
		}
	}
}
