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
	// escapes are those that the shell would undo in the patch.
	escapes []string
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

// repositoryRoot stands for the command by which scripts ask git for the root.
const repositoryRoot = "$ROOT"

func (s *shell) cd(dir string) {
	if s.isEarlier {
		*s = shell{row: s.row}
	}
	if dir == repositoryRoot {
		*s = shell{row: s.row}
		return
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
	// shellNoise matches a prompt, a comment, and output that is thrown away.
	shellNoise = regexp.MustCompile(`^(?:\S*[$%]|PS[^>]*>) |\s#.*|\s[12&]?> ?(?:/dev/null|&[12])`)
	// fileCommand matches a command that moves, makes or deletes files.
	fileCommand = regexp.MustCompile(`^(?:git (?:-C \S+ )?(?:mv|rm)|mv|rm|rmdir|unlink|cp|mkdir|touch|chmod|ln|del|ren|(?:Remove|Move|Rename|Copy|New)-Item) |^(?:echo|printf) .*>|^find .* -(?:delete|exec rm)`)
	// textEdit matches a command that edits a file's text.
	textEdit = regexp.MustCompile(`(?:^| )(?:g?sed|perl) (?:.* )?(?:-[a-z0E]*i|--in-place)|^(?:Set|Add)-Content `)
	// subshell matches a line whose cd ends with it.
	subshell = regexp.MustCompile(`^\(|\b(?:ba|z)?sh -l?c `)
	// bareWord matches a here-document's word with no quotes, which lets the shell undo escapes in the text.
	bareWord = regexp.MustCompile(`<<-? ?\w`)
)

// splitCommands returns the words of each simple command on a line.
func splitCommands(line string) (commands [][]string) {
	line = strings.ReplaceAll(shellNoise.ReplaceAllString(line, ""), "$(git rev-parse --show-toplevel)", repositoryRoot)
	var words []string
	for _, word := range append(shellWord.FindAllString(line, -1), ";") {
		startsScript := (word == "-c" || word == "-lc") && len(words) == 1 && strings.HasSuffix(words[0], "sh")
		switch {
		case slices.Contains([]string{"&&", "||", ";", "|", "(", ")"}, word) || startsScript:
			if len(words) > 0 {
				commands = append(commands, words)
			}
			words = nil
		case word != "sudo" || len(words) > 0:
			words = append(words, shellQuoting.Replace(word))
		}
	}
	return commands
}

// readCommand takes in a line that may be a shell command, and reports whether it opened a here-document.
func (p *parser) readCommand(line string) (opens bool, err *refusal.Error) {
	f := p.innermost()
	if f != nil && f.command != nil || f == nil && strings.Contains(line, "`") || strings.HasPrefix(line, "#") {
		return false, nil
	}
	commands := splitCommands(line)
	c := p.followCommands(line, commands)
	isShell := f != nil && (f.isShell() || f.info == "")
	warned := false
	for _, words := range commands {
		joined := strings.Join(words, " ")
		closer := wordAfter(words, "<<", "<<-")
		writesText := closer != "" && (words[0] == "cat" && strings.Contains(line, ">") || strings.Contains(line, "tee "))
		switch {
		case closer != "" && c != nil:
			if bareWord.MatchString(line) {
				c.escapes = []string{`\$`, "\\`"}
			}
			p.openFence(fence{row: p.at, closer: strings.TrimPrefix(closer, `\`), command: c})
			return true, nil
		case writesText || isShell && textEdit.MatchString(joined):
			return false, syntaxError(p.at, "this command edits a file, and no command is run: %s", writeAny)
		case isShell && !warned && fileCommand.MatchString(joined):
			p.warn("the command %s was not run", refusal.Quote(line))
			warned = true
		}
	}
	if c != nil && (isShell || f == nil) {
		p.notePatchCommand(line, c)
	}
	return false, nil
}

// notePatchCommand takes in a command that has no here-document. Its patch starts on the next line,
// or else is one further up that the reader is to save first.
func (p *parser) notePatchCommand(line string, c *command) {
	if strings.HasSuffix(line, `"`) || strings.HasSuffix(line, "'") {
		p.gap.command = c
		return
	}
	// A cd here may as well be into the project itself, so the files that exist must decide.
	for _, s := range p.sections {
		if c.dir != "" && s.Path != "" && !s.hasCommand {
			s.Alternatives = append(s.Alternatives, joinPath(c.dir, s.Path))
		}
	}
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
		case slices.Contains([]string{"cd", "pushd", "Set-Location", "Push-Location"}, words[0]):
			p.shell.cd(strings.Join(slices.DeleteFunc(words[1:], func(word string) bool { return word == "--" }), " "))
		case c == nil:
			c = p.shell.patchCommand(words)
		}
	}
	if subshell.MatchString(line) {
		p.shell = outer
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
var harmlessOption = regexp.MustCompile(`^(?:apply|am|-|-[3vsuNflt]+|--(?:3way|verbose|silent|forward|batch|index|recount|unidiff-zero|no-backup-if-mismatch|ignore-[\w-]+|whitespace=\w+))$`)

// bundledOptions matches -Np1, and captures the p1.
var bundledOptions = regexp.MustCompile(`^-[suNflt]+(p\d*)$`)

func (c *command) readOptions(s *shell, args []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if letters := bundledOptions.FindStringSubmatch(arg); letters != nil {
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
	s.hasCommand = dir != ""
	for i, other := range s.Alternatives {
		s.Alternatives[i] = joinPath(dir, other)
	}
}
