package anchors

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var mailer = []string{
	"app/mail.py", `class Mailer:
    def send(
        self,
        address,
    ):
        check(address)
        retry = 3
        deliver(address, retry)

    def send_all(self):
        self.send(1)
        socket.close()

def deliver(address, retry): pass
def close(): pass
`,
	"app/signup.py", "def signup():\n    # deliver() comes later\n    Mailer().send(2)\n\ndef ping():\n    socket.send(3)\n    re.deliver()\n",
	"jobs/nightly.py", "def run():\n    mail.deliver(1, 2)\n",
	"web/mail.js", "function run() { deliver(1) }\n",
	"tests/test_mail.py", "def test_it():\n    deliver(1, 2)\n",
}

func suggestWithDetails(request, scope string) Suggestion {
	read := func(path string) (string, error) { return mailer[slices.Index(mailer, path)+1], nil }
	all := indexOf(mailer...).Suggest(request, Options{Read: read}).Suggestions
	return all[slices.IndexFunc(all, func(s Suggestion) bool { return s.Scope == scope })]
}

func TestSignatureAndLines(t *testing.T) {
	got := suggestWithDetails("retry when sending", "Mailer.send")
	want := []MatchingLine{{7, "retry = 3"}, {8, "deliver(address, retry)"}}
	if got.Signature != "def send(self, address,):" || !slices.Equal(got.Lines, want) {
		t.Errorf("got %q and %v", got.Signature, got.Lines)
	}
}

func TestCallersAndTests(t *testing.T) {
	for scope, want := range map[string]string{
		"Mailer.send": "[{app/mail.py Mailer.send_all 11} {app/signup.py signup 3}] []",
		"deliver":     "[{app/mail.py Mailer.send 8} {jobs/nightly.py run 2}] [{tests/test_mail.py test_it 2}]",
		"Mailer":      "[{app/signup.py signup 3}] []",
		"close":       "[] []",
	} {
		if s := suggestWithDetails(scope, scope); fmt.Sprint(s.Callers, s.Tests) != want {
			t.Errorf("%s: got %v %v, want %s", scope, s.Callers, s.Tests, want)
		}
	}
}

func TestDetailsOfAFileThatHasShrunk(t *testing.T) {
	read := func(string) (string, error) { return "class Mailer:\n", nil }
	if got := indexOf(mailer...).Suggest("deliver", Options{Read: read}).Suggestions[0]; got.Signature != "" || got.Callers != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAnEncodedIndexRanksAlike(t *testing.T) {
	files := slices.Concat(shop, mailer, []string{"docs/mail.md", "# Sending mail\n", "mail.toml", "retry = 3\n", "empty.py", ""})
	var decoded Index
	for file := range slices.Chunk(files, 2) {
		if err := decoded.SetEncoded(Encode(file[0], file[1])); err != nil {
			t.Fatal(err)
		}
	}
	for _, request := range []string{"send the coupon by mail", "raise the maximum basket weight", "document the retry setting"} {
		if diff := cmp.Diff(indexOf(files...).Suggest(request, Options{}), decoded.Suggest(request, Options{})); diff != "" {
			t.Errorf("%s (-fresh +decoded):\n%s", request, diff)
		}
	}
}

func FuzzSetEncoded(f *testing.F) {
	f.Add(Encode(shop[0], shop[1]))
	f.Fuzz(func(t *testing.T, encoded string) {
		var ix Index
		err := ix.SetEncoded(encoded)
		if found := ix.Suggest("raise the weight of the cart", Options{}).Suggestions; err != nil && len(found) > 0 {
			t.Errorf("a damaged file gave %v", found)
		}
	})
}
