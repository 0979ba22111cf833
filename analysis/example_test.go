package analysis_test

import (
	"fmt"
	"log"

	"github.com/fixpack/fixpack/analysis"
)

func Example() {
	src := "import requests as web\n\nweb.get(url)\n"
	result, err := analysis.Analyze("app/api.py", src, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s:%d: %s\n", f.Path, f.Line, f.Message)
		edit := f.Fix.Edits[0]
		fmt.Print(src[:edit.Start] + edit.New + src[edit.End:])
	}
	// Output:
	// app/api.py:3: requests.get has no timeout and can wait for ever
	// import requests as web
	//
	// web.get(url, timeout=10)
}
