// Fixpack finds risky code, groups the fixes into packs and applies them, as a
// language server, on the command line and over MCP. Run "fixpack help".
package main

import (
	"os"

	"github.com/fixpack/fixpack/internal/cli"
	"github.com/fixpack/fixpack/internal/collector"
	"github.com/fixpack/fixpack/internal/cores"
)

func main() {
	cores.ReserveOne()
	collector.Allow(32 << 20)
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
