// .ci/wine adds this file to Go's package testing.

package testing

import (
	"internal/syscall/windows"
	"os"
	"strings"
)

// Wine 8 lacks the call by which os.RemoveAll deletes, so each test would fail to remove its
// temporary folder. This makes Go use an older call. The copy that the scripts
// run is called fixpack.exe, and has to manage as the released program does.
func init() {
	windows.TestDeleteatFallback = strings.HasSuffix(os.Args[0], ".test.exe")
}
