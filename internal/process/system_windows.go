package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf16"

	"golang.org/x/sys/windows"

	"github.com/fixpack/fixpack/internal/text"
)

// shellNotFound is the exit status by which the shell says that there is no such program.
const shellNotFound = 9009

// maxCmdLine is the most characters that cmd.exe takes in one line.
const maxCmdLine = 8191

// lineVariable holds the line that starts a batch file.
const lineVariable = "FIXPACK_BATCH_LINE"

// ShellWords returns the command by which the system's shell runs a line, for a person to read.
func ShellWords(line string) []string { return []string{"cmd.exe", "/c", line} }

// newCmd returns the command that starts c's program or shell line.
func newCmd(ctx context.Context, c Command) (*exec.Cmd, error) {
	if c.Shell != "" {
		line := strings.TrimSpace(c.Shell)
		if err := checkCmdLine(line); err != nil {
			return nil, err
		}
		return throughCmd(ctx, line)
	}
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	if program, err := exec.LookPath(c.Program); err == nil && isBatchFile(program) {
		return batchCmd(ctx, program, c.Args)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	return cmd, nil
}

func isBatchFile(program string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(program, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// batchCmd starts a batch file, such as npm makes for each program. Windows would hand it to cmd.exe with the
// arguments quoted for an ordinary program, and a file called "a&calc.js" would then start the calculator.
func batchCmd(ctx context.Context, program string, args []string) (*exec.Cmd, error) {
	line := text.CmdQuote(filepath.Clean(program))
	for _, arg := range args {
		// A script may compare an argument with a bare word.
		if text.Cmd.Word(arg) != arg {
			arg = text.CmdQuote(arg)
		}
		line += " " + arg
	}
	if err := checkCmdLine(line); err != nil {
		return nil, err
	}
	// No quote protects a %, but cmd.exe leaves alone those that come out of a variable.
	cmd, err := throughCmd(ctx, "%"+lineVariable+"%")
	if err != nil {
		return nil, err
	}
	// npm's scripts start "node", which cmd.exe would first seek in the project, and find in a file called node.js.
	cmd.Env = append(os.Environ(), lineVariable+"="+line, "NoDefaultCurrentDirectoryInExePath=1")
	return cmd, nil
}

// checkCmdLine refuses a line of which cmd.exe would run only a part. That part might well pass as a check.
func checkCmdLine(line string) error {
	if strings.ContainsAny(line, "\r\n") {
		return errors.New("cmd.exe would stop at the line break in the command; put it on one line, with && between commands")
	}
	if length := len(utf16.Encode([]rune(line))); length > maxCmdLine {
		return fmt.Errorf("the command has %d characters, and cmd.exe takes at most %d; shorten it", length, maxCmdLine)
	}
	return nil
}

// throughCmd has the system's cmd.exe run a line, whatever the registry says about start-up commands and "!".
func throughCmd(ctx context.Context, line string) (*exec.Cmd, error) {
	dir, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "cmd.exe"))
	// cmd.exe does not follow the rules by which Go quotes arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /e:on /v:off /s /c "` + line + `"`}
	return cmd, nil
}

// checkFolder refuses to start cmd.exe on a network share, where it would go to C:\Windows and run the line there.
func checkFolder(cmd *exec.Cmd) error {
	if cmd.SysProcAttr.CmdLine != "" && len(filepath.VolumeName(cmd.Dir)) > len("C:") {
		return fmt.Errorf("cmd.exe cannot work in %s; give the share a drive letter, and open the project there", cmd.Dir)
	}
	return nil
}

// hasExited reports whether a program ended by itself. After a crash, its status is one of the kernel's error codes.
func hasExited(state *os.ProcessState) bool { return uint32(state.ExitCode())>>28 != 0xC }
