package anchors_test

import (
	"fmt"

	"github.com/fixpack/fixpack/anchors"
)

const signup = `def render_form():
    return '<input name="email">'

def handle_signup(email):
    save(email)
`

func ExampleIndex() {
	var index anchors.Index
	index.Set("pages/signup.py", signup)
	for _, request := range []string{"check the e-mail domain at sign-up", "폼에 입력란 추가"} {
		best := index.Suggest(request, anchors.Options{Limit: 1}).Suggestions[0]
		fmt.Println(best.File, best.Anchor, best.Markers)
	}
	// Output:
	// pages/signup.py SIGNUP_HANDLE_SIGNUP [def handle_signup]
	// pages/signup.py SIGNUP_RENDER_FORM [def render_form]
}

func ExampleResult_files() {
	var index anchors.Index
	index.Set("pages/signup.py", signup)
	index.Set("pages/about.py", "def render_about(): pass\n")
	for _, f := range index.Suggest("confirm e-mail addresses", anchors.Options{}).Files {
		fmt.Println(f.File, f.Anchors)
	}
	// Output: pages/signup.py [SIGNUP_HANDLE_SIGNUP SIGNUP_RENDER_FORM]
}

func ExampleList() {
	for _, a := range anchors.List("pages/signup.py", signup) {
		fmt.Println(a.Name, a.Line, a.EndLine, a.Wrapper)
	}
	// Output:
	// SIGNUP 1 5 true
	// SIGNUP_RENDER_FORM 1 2 false
	// SIGNUP_HANDLE_SIGNUP 4 5 false
}

func ExampleAt() {
	a, _ := anchors.At(anchors.List("pages/signup.py", signup), 5)
	fmt.Println(a.Scope)
	// Output: handle_signup
}

func ExampleCheck() {
	for _, p := range anchors.Check("schema.sql", "-- === ANCHOR: USERS_START ===\n") {
		fmt.Println(p.Line, p.Message)
	}
	// Output: 1 Anchor USERS starts but never ends: add its END marker below, or delete this one.
}

func ExampleInsert() {
	marked := anchors.Insert("pages/signup.py", signup, "SIGNUP_HANDLE_SIGNUP")
	fmt.Print(marked)
	fmt.Println(anchors.Remove("pages/signup.py", marked) == signup)
	// Output:
	// def render_form():
	//     return '<input name="email">'
	//
	// # === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===
	// def handle_signup(email):
	//     save(email)
	// # === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===
	// true
}

func ExampleRankNames() {
	names := []string{"CART", "CART_ADD_ITEM", "CART_APPLY_COUPON"}
	fmt.Println(anchors.RankNames("쿠폰을 두 번 적용하지 못하게", names, anchors.Options{})[0].Anchor)
	// Output: CART_APPLY_COUPON
}

func ExampleRankLines() {
	fmt.Println(anchors.RankLines("save(email.lower())", "pages/signup.py", signup, []int{2, 5}))
	// Output: [1 0]
}
