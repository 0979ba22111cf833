package parse

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Agents wrap a patch in a shell command, and put other commands beside it. None is run,
// but they say where the patch's paths start, and some are edits themselves.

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
	shellWord    = lazy.Regexp(`&&|\|\||[;|()]|<<[<-]?|>>?|(?:"[^"<]*"|'[^'<]*'|\\.|[^\s;&|()<>"'])+`)
	shellQuoting = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ")
	// shellNoise matches a prompt, a comment, and output that is thrown away.
	shellNoise = lazy.Regexp(`^(?:\S*[$%]|PS[^>]*>) |\s#.*|\s[12&]?> ?(?:/dev/null|&[12])`)
	// fileCommand matches a command that moves, makes or deletes files.
	fileCommand = lazy.Regexp(`^(?:git (?:-C \S+ )?(?:mv|rm)|mv|rm|rmdir|unlink|cp|mkdir|touch|chmod|ln|del|ren|(?:Remove|Move|Rename|Copy|New)-Item) |^(?:echo|printf) .*>|^find .* -(?:delete|exec rm)`)
	// textEdit matches a command that edits a file's text.
	textEdit = lazy.Regexp(`(?:^| )(?:g?sed|perl) (?:.* )?(?:-[a-z0E]*i|--in-place)|^(?:Set|Add)-Content `)
	// subshell matches a line whose cd ends with it.
	subshell = lazy.Regexp(`^\(|\b(?:ba|z)?sh -l?c `)
	// bareWord matches a here-document's word with no quotes, which lets the shell undo escapes in the text.
	bareWord = lazy.Regexp(`<<-? ?\w`)
)

// splitCommands returns the words of each simple command on a line.
func splitCommands(line string) (commands [][]string) {
	line = strings.ReplaceAll(shellNoise().ReplaceAllString(line, ""), "$(git rev-parse --show-toplevel)", repositoryRoot)
	var words []string
	for _, word := range append(shellWord().FindAllString(line, -1), ";") {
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
			if bareWord().MatchString(line) {
				c.escapes = []string{`\$`, "\\`"}
			}
			p.openFence(fence{row: p.at, closer: strings.TrimPrefix(closer, `\`), command: c})
			return true, nil
		case writesText || isShell && textEdit().MatchString(joined):
			return false, syntaxError(p.at, "this command edits a file, and no command is run: %s", writeAny)
		case isShell && !warned && fileCommand().MatchString(joined):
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
		if c.dir != "" && s.Path != "" && !s.hasFolder {
			s.Alternatives = append(s.Alternatives, joinPath(c.dir, s.Path))
			s.Preferred = ""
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
	if subshell().MatchString(line) {
		p.shell = outer
	}
	return c
}
