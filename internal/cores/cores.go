// Package cores says how many goroutines should work at once.
package cores

import "runtime"

var count = runtime.GOMAXPROCS(0)

// Count returns the number of cores that the process may use.
func Count() int { return count }

// ReserveOne gives Go's scheduler one processor more than there are workers. With none
// idle, it takes the processor away during each call to the parser, which is in C, and
// switching threads then costs a tenth of a scan. Only a program's own start should call it.
func ReserveOne() { runtime.GOMAXPROCS(count + 1) }
