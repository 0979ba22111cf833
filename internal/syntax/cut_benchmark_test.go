package syntax

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkCuts repeats the tokens after which a cutter searches ahead or behind. None may be much slower than the others.
func BenchmarkCuts(b *testing.B) {
	const length = 200_000
	for _, token := range []string{
		"a;", "a;\n", "a\n\n", "\n", " ", "1.a", "!", "(", "{\n}\n", "`${", "/*a*/", "//a\n", "a /*\n*/", `\/`, "}/[", ">/", "@a<",
		"class A{a}", "class A<", "<", "<a>", "<a>{", "<a<", "<a b=", "}<", "}<a ", "}<a b='", "\n<a/", "<T>(", "<T>(){}", "}\nfunc (", "var a\n",
	} {
		src := strings.Repeat(token, length/len(token))
		for _, lang := range []*Language{goLanguage, tsxLanguage} {
			b.Run(fmt.Sprintf("%s/%q", lang.Name, token), func(b *testing.B) {
				for b.Loop() {
					lang.cutAll(src)
				}
			})
		}
	}
}
