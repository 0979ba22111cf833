package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgressBar(t *testing.T) {
	var out strings.Builder
	bar := &progressBar{out: &out, label: "Fixing", next: time.Now().Add(time.Hour)}
	bar.update(1, 4)
	if bar.erase(); out.Len() > 0 {
		t.Errorf("a short run drew %q", out.String())
	}
	bar.next = time.Time{}
	bar.update(2, 4)
	bar.erase()
	if want := clearLine + "Fixing [============            ] 2/4 files" + clearLine; out.String() != want {
		t.Errorf("a long run drew %q, want %q", out.String(), want)
	}
}
