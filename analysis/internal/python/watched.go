package python

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// Some rules ask whether the file uses a library's function anywhere. The functions that they
// ask about are the watched paths. Each piece exports its own uses of them, so that the answer
// does not take a walk of the whole file after every edit.

const setDefaultTimeout = "socket.setdefaulttimeout"

// commandLineReaders are what a program reads its arguments with.
var commandLineReaders = []string{
	"sys.argv", "sys.orig_argv", "argparse.ArgumentParser", "optparse.OptionParser", "getopt.getopt", "getopt.gnu_getopt",
	"click.command", "click.group", "click.option", "click.argument", "click.Command", "click.Group",
	"rich_click.command", "rich_click.group", "typer.Typer", "typer.run", "typer.Option", "typer.Argument",
	"fire.Fire", "docopt.docopt", "absl.app.run", "cyclopts.App", "tyro.cli", anyParser,
}

// anyParser stands for a call of parse_args or the like, on a parser that may have been made elsewhere.
const anyParser = "().parse_args"

var (
	watchedPaths = append([]string{setDefaultTimeout}, commandLineReaders...)
	watchedNames = lastNames(watchedPaths)
)

func lastNames(paths []string) map[string]bool {
	last := map[string]bool{}
	for _, path := range paths {
		last[lastName(path)] = true
	}
	return last
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func (n *symbolTable) exportUsedPath(path string) {
	n.exports = append(n.exports, rule.Binding{Name: usedPathPrefix + path})
}

func (n *symbolTable) exportUsedGlobal(written string) {
	n.exports = append(n.exports, rule.Binding{Name: usedGlobalPrefix + lastName(written), Value: written})
}

// usesAny reports whether the file uses one of the paths, which must be among watchedPaths.
func usesAny(p *rule.Pass, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return uses(p, path) })
}

func uses(p *rule.Pass, path string) bool {
	return p.Global(usedPathPrefix+path) != nil ||
		slices.ContainsFunc(p.Global(usedGlobalPrefix+lastName(path)), func(written string) bool {
			root, _, _ := strings.Cut(written, ".")
			if values := p.Global(root); values != nil {
				return soleValue(values)+written[len(root):] == path
			}
			return slices.ContainsFunc(p.Global(starImports), func(module string) bool { return module+"."+written == path })
		})
}

// attribute notes a use such as sys.argv.
func (n *symbolTable) attribute(node syntax.Node, _ int) bool {
	switch name := node.Field("attribute").Text(); {
	case isParserMethod(name):
		n.exportUsedPath(anyParser)
	case watchedNames[name]:
		n.watched = append(n.watched, node)
	}
	return true
}

func isParserMethod(name string) bool {
	return name == "parse_args" || name == "parse_known_args" || name == "parse_intermixed_args" || name == "add_parser"
}

// call notes a use such as setdefaulttimeout(60), of a name that was imported from its module.
func (n *symbolTable) call(node syntax.Node, _ int) bool {
	if function := node.First(); function.Kind() == "identifier" && watchedNames[function.Text()] {
		n.watched = append(n.watched, function)
	}
	return true
}

// noteWatchedImport counts the import of a watched path as a use of it. The real uses would be missed
// where the import has an alias, or where the name is not called, as with "from sys import argv".
// setdefaulttimeout under its own name is the exception: its calls are seen, and their argument matters.
func (n *symbolTable) noteWatchedImport(name, path string) {
	if slices.Contains(watchedPaths, path) && (path != setDefaultTimeout || !watchedNames[name]) {
		n.exportUsedPath(path)
	}
}

// exportUses exports the piece's uses of watched paths. It runs after all names
// are bound, since a function may import what it uses.
func (n *symbolTable) exportUses() {
	for _, use := range n.watched {
		written := use.Text()
		// No watched path is longer, or has a call or an index in it.
		const maxLength = 80
		if len(written) > maxLength || strings.ContainsAny(written, "([") || isCalledWithNone(use) {
			continue
		}
		root, _, _ := strings.Cut(written, ".")
		s := n.scopeOf(use)
		for s >= 0 && n.values[scopedName{s, root}] == nil {
			s = n.scopes[s].parent
		}
		if s < 0 {
			n.exportUsedGlobal(written)
		} else if path := soleValue(n.values[scopedName{s, root}]) + written[len(root):]; slices.Contains(watchedPaths, path) {
			n.exportUsedPath(path)
		}
	}
}

// isCalledWithNone is true of setdefaulttimeout(None), which sets no timeout.
func isCalledWithNone(function syntax.Node) bool {
	return function.Role() == "function" && strings.HasSuffix(function.Text(), "timeout") &&
		function.Parent().Field("arguments").First().Kind() == "none"
}
