package server

import (
	"cmp"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// methodMessage is fixpack's own form of window/showMessage, which can have buttons and does not wait for an answer.
const methodMessage = "fixpack/message"

// maxPlainLines is the most lines that a client with no Details button is shown. The log gets a longer text.
const maxPlainLines = 6

// A message is one sentence for the user, with what its buttons do.
type message struct {
	Type    protocol.MessageType `json:"type"`
	Message string               `json:"message"`
	// Details is the whole text, if that is more than the sentence.
	Details string `json:"details,omitzero"`
	// Files are those that an edit has changed.
	Files   []changedFile      `json:"files,omitzero"`
	Actions []protocol.Command `json:"actions,omitzero"`
	// Patch is one that was refused, and is in no document.
	Patch string `json:"patch,omitzero"`
	// Root is the project that it was for.
	Root uri.URI `json:"root,omitzero"`
}

// newMessage returns the message of a text of any length.
func newMessage(kind protocol.MessageType, whole string) message {
	whole = strings.TrimSpace(text.Printable(withoutFlags(whole)))
	first, rest := cutSentence(whole)
	m := message{Type: kind, Message: first}
	if rest != "" {
		m.Details = whole
	}
	return m
}

// cutSentence cuts a text after its first sentence, or else after its first line.
func cutSentence(whole string) (first, rest string) {
	end := text.LineEnd(whole, 0)
	if next := sentenceBreak().FindStringIndex(whole[:end]); next != nil {
		end = next[0] + len(".")
	}
	return whole[:end], whole[end:]
}

var (
	sentenceBreak = lazy.Regexp(`\. [A-Z][a-z]* `)
	// plainFirstWord does not match a path or a rule's ID, whose case must stay.
	plainFirstWord = lazy.Regexp(`^[a-z]+ `)
)

// asSentence gives a capital and a full stop to the text of an error.
func asSentence(s string) string {
	if plainFirstWord().MatchString(s) {
		s = strings.ToUpper(s[:1]) + s[1:]
	}
	s = strings.TrimSuffix(s, ":")
	if strings.HasSuffix(s, ".") || strings.HasSuffix(s, "?") {
		return s
	}
	return s + "."
}

// withoutFlags rewords the remedies that the use cases give for the command line.
var withoutFlags = strings.NewReplacer(
	", or allow it with --allow-broken", "",
	"look it over, and allow it with --allow-broken", "make the change by hand",
	", or allow it with --overwrite", "",
	"(--overwrite would", "(to replace the file would",
	", or give one with --file", "",
	"if you trust this project, run `fixpack trust`, or give --trust for one run", "agree when you are asked, or restart the server to be asked again",
	", or give --trust for one run", "",
	"; give --trust for one run", "",
	"; `fixpack journal` lists those it has", "",
	"; `fixpack skiplist list` shows what is", "",
	"run `git fetch --unshallow`", "fetch the whole history",
).Replace

// send shows the user a message, with as much of it as the client has a place for.
func (c *client) send(m message) {
	whole := cmp.Or(m.Details, m.Message)
	c.log.Info(whole)
	if c.can.messages {
		m.Message = asSentence(m.Message)
		c.notify(methodMessage, &m)
		return
	}
	if strings.Count(whole, "\n") >= maxPlainLines {
		c.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: whole})
		whole = strings.TrimRight(m.Message, ".:") + " (the log has the rest)."
	}
	c.showPlain(m.Type, whole)
}

// showPlain shows a text as it is.
func (c *client) showPlain(kind protocol.MessageType, shown string) {
	c.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "fixpack: " + text.Printable(shown)})
}

// Inform shows the user a message.
func (c *client) Inform(format string, args ...any) {
	c.send(newMessage(protocol.MessageTypeInfo, fmt.Sprintf(format, args...)))
}

// Warn shows the user a warning.
func (c *client) Warn(format string, args ...any) {
	c.send(newMessage(protocol.MessageTypeWarning, fmt.Sprintf(format, args...)))
}

// WarnOnce is for a trouble that would otherwise be reported at each keystroke.
func (c *client) WarnOnce(message string) {
	if _, shown := c.warned.LoadOrStore(message, true); !shown {
		c.Warn("%s", message)
	}
}

func (c *client) showError(format string, args ...any) {
	c.send(newMessage(protocol.MessageTypeError, fmt.Sprintf(format, args...)))
}
