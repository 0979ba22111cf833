package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/fixpack/fixpack/internal/text"
)

const (
	progressDelay    = 500 * time.Millisecond // a shorter run shows no bar
	progressInterval = 100 * time.Millisecond
	progressWidth    = 24
	clearLine        = "\r\x1b[K"
	wrapOff          = "\x1b[?7l"
	wrapOn           = "\x1b[?7h"
)

// A progressBar counts files on one line of a terminal.
type progressBar struct {
	out   io.Writer
	label string

	mu    sync.Mutex
	next  time.Time // of the next drawing
	drawn bool
}

// progress returns the function that draws a bar on standard error, and the one
// that erases it. Off a terminal they do nothing.
func (c *cli) progress(label string) (update func(done, total int), erase func()) {
	if !knowsANSI(c.stderr) {
		return func(int, int) {}, func() {}
	}
	bar := &progressBar{out: c.stderr, label: label, next: time.Now().Add(progressDelay)}
	return bar.update, bar.erase
}

func (b *progressBar) update(done, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Before(b.next) || total == 0 {
		return
	}
	b.next = now.Add(progressInterval)
	b.drawn = true
	filled := strings.Repeat("=", progressWidth*done/total)
	fmt.Fprintf(b.out, "%s%s [%-*s] %d/%d files", clearLine, b.label, progressWidth, filled, done, total)
}

func (b *progressBar) erase() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn {
		fmt.Fprint(b.out, clearLine)
	}
}

// status returns the function that shows on standard error what a long task is doing, in
// place of what it showed before, and the one that erases that. Off a terminal they do nothing.
func (c *cli) status() (update func(string), erase func()) {
	if !knowsANSI(c.stderr) {
		return func(string) {}, func() {}
	}
	line := &progressBar{out: c.stderr}
	return line.showStatus, line.erase
}

func (b *progressBar) showStatus(status string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drawn = true
	// Without wrapping, a long status stays on the one line that is erased.
	fmt.Fprint(b.out, clearLine, wrapOff, text.OneLine(status), wrapOn)
}
