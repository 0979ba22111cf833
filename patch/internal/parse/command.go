package parse

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// A command is one that takes a patch, such as: cd web && git apply -p2 <<EOF
type command struct {
	// dir is where the patch's paths start, from the root.
	dir string
	// strip is the number of folders to take off a diff's paths, as -p gives it, or else -1.
	strip int
	// problem says why the patch cannot be applied as the command would, if so.
	problem string
	// escapes are those that the shell would undo in the patch.
	escapes []string
}

// patchCommand reads a command such as "git -C web apply", or returns nil for any other.
func (s shell) patchCommand(words []string) *command {
	program := path.Base(words[0])
	isGit := program == "git" && (slices.Contains(words, "apply") || slices.Contains(words, "am"))
	saved := path.Ext(wordAfter(words, ">"))
	isOurs := program == "fixpack" && slices.Contains(words, "patch")
	if !isGit && !isOurs && !strings.HasSuffix(program, "patch") && saved != ".patch" && saved != ".diff" {
		return nil
	}
	c := &command{strip: -1}
	if isGit || program == "patch" {
		c.readOptions(&s, words[1:])
	}
	return s.runs(c)
}

// runs returns c with the shell's directory.
func (s shell) runs(c *command) *command {
	if s.lost || s.isEarlier {
		c.problem = "a cd leaves it unclear which folder its paths start at: leave the cd out, and give paths from the project's root"
	}
	c.dir = s.dir
	return c
}

// harmlessOption matches the arguments of patch and git apply that change neither the place nor the text.
var harmlessOption = lazy.Regexp(`^(?:apply|am|-|-[3vsuNflt]+|--(?:3way|verbose|silent|forward|batch|index|recount|unidiff-zero|no-backup-if-mismatch|ignore-[\w-]+|whitespace=\w+))$`)

// bundledOptions matches -Np1, and captures the p1.
var bundledOptions = lazy.Regexp(`^-[suNflt]+(p\d*)$`)

func (c *command) readOptions(s *shell, args []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if letters := bundledOptions().FindStringSubmatch(arg); letters != nil {
			arg = "-" + letters[1]
		}
		option, value, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"-C", "-d", "-p", "--directory"}, arg) && i+1 < len(args) {
			i++
			value = args[i]
		} else if strings.HasPrefix(arg, "-p") || strings.HasPrefix(arg, "-d") {
			option, value = arg[:2], arg[2:]
		}
		n, err := strconv.ParseUint(value, 10, 8)
		switch {
		case strings.HasPrefix(arg, "<<"):
			i++
		case option == "-C" || option == "-d" || option == "--directory":
			s.cd(value)
		case (option == "-p" || option == "--strip") && err == nil:
			c.strip = int(n)
		case !harmlessOption().MatchString(arg):
			c.problem = fmt.Sprintf("its argument %s changes what the patch means: send the patch alone, with paths from the project's root", refusal.Quote(arg))
		}
	}
}

// wordAfter returns the word that follows one of keys, or "".
func wordAfter(words []string, keys ...string) string {
	for i, word := range words[:len(words)-1] {
		if slices.Contains(keys, word) {
			return words[i+1]
		}
	}
	return ""
}

// commandOfBlock returns the command that the block at the next row is given to, or nil.
func (p *parser) commandOfBlock() *command {
	if f := p.innermost(); f != nil && f.command != nil {
		return f.command
	}
	c := p.gap.command
	if before, _, ok := strings.Cut(p.line(), beginPatch); ok && before != "" {
		c = p.followCommands(before, splitCommands(before)) // apply_patch "*** Begin Patch
		if c != nil && strings.HasSuffix(before, `"`) {
			c.escapes = []string{`\"`, `\$`, "\\`"}
		}
	}
	if c == nil && len(p.fences) > 0 && !p.shell.isEarlier && (p.shell.dir != "" || p.shell.lost) {
		return p.shell.runs(&command{strip: -1}) // a cd in the block's own fence, whatever the command
	}
	return c
}

// moveInto makes a section's paths start at the root instead of at dir.
func (s *Section) moveInto(dir string) {
	s.Path, s.MoveTo = joinPath(dir, s.Path), joinPath(dir, s.MoveTo)
	s.Preferred = joinPath(dir, s.Preferred)
	s.hasFolder = dir != ""
	for i, other := range s.Alternatives {
		s.Alternatives[i] = joinPath(dir, other)
	}
}
