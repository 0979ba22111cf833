package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/system"
)

// A style holds the parameters of an ANSI graphics sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"

	removed style = "31"
	added   style = "32"
)

// A palette colours text, or leaves it plain where colour is not wanted.
type palette struct{ enabled bool }

// paletteFor returns the palette for w: colour on a terminal or with
// CLICOLOR_FORCE, and never with NO_COLOR.
func paletteFor(w io.Writer) palette {
	force := os.Getenv("CLICOLOR_FORCE")
	forced := force != "" && force != "0"
	return palette{enabled: os.Getenv("NO_COLOR") == "" && (knowsANSI(w) || forced)}
}

func (p palette) paint(s style, words string) string {
	if !p.enabled || words == "" {
		return words
	}
	return "\x1b[" + string(s) + "m" + words + "\x1b[0m"
}

// knowsANSI reports whether w is a terminal that obeys ANSI sequences. A console of Windows has to be told to.
func knowsANSI(w io.Writer) bool { return isTerminal(w) && system.EnableANSI(w.(*os.File)) }

// isTerminal reports whether stream is a terminal, other than a dumb one.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd()))
}

// terminalWidth returns the number of columns of stream, which is a terminal.
func terminalWidth(stream any) int {
	const usual = 80
	if f, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return usual
}

// writeJSON prints v indented. The items of lists are made as they are printed, as [plainjson.WriteWithLists] says.
func writeJSON(w io.Writer, v any, lists ...plainjson.List) error {
	return plainjson.WriteWithLists(w, v, "  ", lists...)
}
