package parse

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Agents wrap a patch in a shell command, and put other commands beside it. None is run,
// but they say where the patch's paths start, and some are edits themselves.

// A command is one that takes a patch, such as: cd web && git apply -p2 <<EOF
type command struct {
	// dir is where the patch's paths start, from the root.
	dir string
	// strip is the number of folders to take off a diff's paths, as -p gives it, or else -1.
	strip int
	// problem says why the patch cannot be applied as the command would, if so.
	problem string
}

// A shell is the working directory that the answer's commands have left.
type shell struct {
	dir string
	// lost says that the directory cannot be worked out, as after cd "$HOME".
	lost bool
	// isEarlier says that it was set in an earlier fence, which may or may not be the same shell.
	isEarlier bool
	// row is that of the first command that counts towards dir.
	row int
}

func (s *shell) crossFence() { s.isEarlier = s.dir != "" || s.lost }

func (s *shell) cd(dir string) {
	if s.isEarlier {
		*s = shell{row: s.row}
	}
	s.lost = s.lost || dir == "" || dir == "-" || strings.ContainsAny(dir, "$~*`%")
	s.dir = joinPath(s.dir, strings.ReplaceAll(dir, `\`, "/"))
}

// joinPath returns the path of name, which starts at dir unless it is absolute.
func joinPath(dir, name string) string {
	if dir == "" || name == "" || path.IsAbs(name) || strings.IndexByte(name, ':') == 1 {
		return name
	}
	return dir + "/" + name
}

var (
	// shellWord passes over a quote that is not closed, as in: bash -lc "cd web && apply_patch <<'EOF'
	shellWord    = regexp.MustCompile(`&&|\|\||[;|()]|<<[<-]?|>>?|(?:"[^"<]*"|'[^'<]*'|\\.|[^\s;&|()<>"'])+`)
	shellQuoting = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ")
	// fileCommand matches a command that moves, makes or deletes files.
	fileCommand = regexp.MustCompile(`^(?:sudo )?(?:git (?:mv|rm)|mv|rm|rmdir|cp|mkdir|touch|chmod|ln|del|ren|(?:Remove|Move|Rename|Copy|New)-Item) |^(?:echo|printf) .*>`)
	// inPlaceEdit matches a command that edits a file's text.
	inPlaceEdit = regexp.MustCompile(`^(?:sed|perl) (?:.* )?(?:-[a-zA-Z]*i|--in-place)`)
)

// splitCommands returns the words of each simple command on a line.
func splitCommands(line string) (commands [][]string) {
	commands = [][]string{nil}
	for _, word := range shellWord.FindAllString(strings.TrimPrefix(line, "$ "), -1) {
		last := len(commands) - 1
		switch word {
		case "&&", "||", ";", "|", "(", ")":
			commands = append(commands, nil)
		case "-c", "-lc":
			if slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(strings.Join(commands[last], " "))) {
				commands = append(commands, nil)
				continue
			}
			fallthrough
		default:
			commands[last] = append(commands[last], shellQuoting.Replace(word))
		}
	}
	return slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 })
}

// readCommand takes in a line that may be a shell command, and reports whether it opened a here-document.
func (p *parser) readCommand(line string) (opens bool, err *refusal.Error) {
	f := p.innermost()
	isShell := f != nil && (f.isShell() || f.info == "")
	mayBeCommand := isShell || f == nil && !strings.Contains(line, "`")
	if f != nil && f.command != nil || !mayBeCommand && !strings.Contains(line, "patch <<") || strings.HasPrefix(line, "#") {
		return false, nil
	}
	commands := splitCommands(line)
	c := p.followCommands(line, commands)
	for _, words := range commands {
		joined := strings.Join(words, " ")
		switch closer := wordAfter(words, "<<", "<<-"); {
		case closer != "" && c != nil:
			p.openFence(fence{row: p.at, closer: strings.TrimPrefix(closer, `\`), command: c})
			return true, nil
		case closer != "" && (words[0] == "cat" && strings.Contains(line, ">") || strings.Contains(line, "tee ")), isShell && inPlaceEdit.MatchString(joined):
			return false, syntaxError(p.at, "this command edits a file, and no command is run: %s", writeAny)
		case isShell && fileCommand.MatchString(joined):
			p.warnings = append(p.warnings, fmt.Sprintf("patch line %d: the command %s was not run", p.at+1, refusal.Quote(line)))
			return false, nil
		}
	}
	return false, nil
}

// followCommands keeps track of the working directory, and returns the command that takes a patch, if there is one.
func (p *parser) followCommands(line string, commands [][]string) (c *command) {
	if line == ")" || line == "popd" {
		p.shell.lost = p.shell.dir != ""
	}
	if p.shell.dir == "" || p.shell.isEarlier {
		p.shell.row = p.at
	}
	outer := p.shell
	for _, words := range commands {
		switch {
		case words[0] == "cd" || words[0] == "pushd":
			p.shell.cd(strings.Join(slices.DeleteFunc(words[1:], func(word string) bool { return word == "--" }), " "))
		case c == nil:
			c = p.shell.patchCommand(words)
		}
	}
	if strings.HasPrefix(line, "(") || strings.Contains(line, "sh -") {
		p.shell = outer // a subshell keeps its directory to itself
	}
	return c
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
	if isOurs {
		return &command{strip: -1} // its paths start at the root, wherever it is run
	}
	c := &command{strip: -1}
	if isGit || program == "patch" {
		c.readOptions(&s, words[1:])
	}
	if s.lost || s.isEarlier {
		c.problem = "an earlier cd leaves it unclear which folder its paths start at: leave the cd out, and give paths from the project's root"
	}
	c.dir = s.dir
	return c
}

// harmlessOption matches the arguments of patch and git apply that change neither the place nor the text.
var harmlessOption = regexp.MustCompile(`^(?:apply|am|-|-[3vsuNflt]|--(?:3way|verbose|silent|forward|batch|index|recount|unidiff-zero|no-backup-if-mismatch|ignore-[\w-]+|whitespace=\w+))$`)

func (c *command) readOptions(s *shell, args []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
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
		case !harmlessOption.MatchString(arg):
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
	if before, _, ok := strings.Cut(p.line(), beginPatch); ok && before != "" {
		return p.followCommands(before, splitCommands(before)) // apply_patch "*** Begin Patch
	}
	return nil
}

// moveInto makes a section's paths start at the root instead of at dir.
func (s *Section) moveInto(dir string) {
	s.Path, s.MoveTo = joinPath(dir, s.Path), joinPath(dir, s.MoveTo)
	s.Line = joinPath(dir, s.Line)
	for i, other := range s.Alternatives {
		s.Alternatives[i] = joinPath(dir, other)
	}
}
