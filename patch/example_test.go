package patch_test

import (
	"errors"
	"fmt"

	"github.com/fixpack/fixpack/patch"
)

const models = `class User:
    def validate(self):
        return True

class Order:
    def validate(self):
        return True
`

func readModels(string) (string, error) { return models, nil }

func ExampleApply() {
	result, err := patch.Apply(`*** Update File: models.py
@@ class Order
@@ def validate
-        return True
+        return self.total > 0
`, readModels, patch.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Print(result.Changes[0].After)
	// Output:
	// class User:
	//     def validate(self):
	//         return True
	//
	// class Order:
	//     def validate(self):
	//         return self.total > 0
}

func ExampleError() {
	_, err := patch.Apply("@@ def validate\n-        return True\n+        return False\n", readModels, patch.Options{File: "models.py"})
	if refusal, ok := errors.AsType[*patch.Error](err); ok {
		fmt.Println(refusal.Code)
		for _, place := range refusal.Candidates {
			fmt.Printf("line %d: %q\n", place.Line, place.Markers)
		}
	}
	// Output:
	// ambiguous
	// line 3: ["class User" "def validate"]
	// line 7: ["class Order" "def validate"]
}

func ExampleWrite() {
	written, err := patch.Write(patch.Compact, patch.Change{Path: "limits.py", Before: "RETRIES = 2\n", After: "RETRIES = 4\n"})
	if err != nil {
		panic(err)
	}
	fmt.Print(written)
	// Output:
	// {"path": "limits.py", "blocks": [
	// ["RETRIES = 2", 1, "RETRIES = 2", "RETRIES = 4", "540096e3bd27"]
	// ]}
}

func ExampleCheck() {
	hunks, err := patch.Check("@@ class User\n+    name = ''\n\n@@ class Item\n+    name = ''\n", readModels, patch.Options{File: "models.py"})
	if err != nil {
		panic(err)
	}
	for _, h := range hunks {
		if h.Refusal != nil {
			fmt.Println("patch line", h.PatchLine, "is refused:", h.Refusal.Code)
		} else {
			fmt.Println("patch line", h.PatchLine, "lands at line", h.Place.Line)
		}
	}
	// Output:
	// patch line 1 lands at line 2
	// patch line 4 is refused: not-found
}
