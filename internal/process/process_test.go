package process_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/testenv"
)

// roleVariable makes the test binary act as a program to be run, so that the tests need no shell.
const roleVariable = "PROCESS_TEST_ROLE"

var roles = map[string]func(args []string){
	"quit": func([]string) {},
	"args": func(args []string) { fmt.Printf("%q", args) },
	"report": func(args []string) {
		input, _ := io.ReadAll(os.Stdin)
		here, _ := os.ReadFile("here")
		fmt.Print(string(input), args[0], os.ExpandEnv(" $KEPT $DROPPED $ADDED"))
		os.Stderr.Write(here)
		os.Exit(3)
	},
	"sleep":  func([]string) { time.Sleep(time.Minute) },
	"stdout": func([]string) { fmt.Fprint(os.Stdout, strings.Repeat("y\n", 2<<20)) },
	"stderr": func([]string) { fmt.Fprint(os.Stderr, strings.Repeat("y\n", 2<<20)) },
	// wrapper has a launcher leave an orphan behind, which no walk down the tree of processes would find.
	"wrapper": func(args []string) {
		_ = start("launcher", args...).Wait()
		time.Sleep(time.Minute)
	},
	"launcher": func(args []string) {
		start("holder", args...)
		awaitLock(args[0], true)
	},
	"runner": func(args []string) { _, _ = process.Run(context.Background(), actAs("holder", args...)) },
	"holder": func(args []string) {
		lock := flock.New(args[0])
		_ = lock.Lock()
		time.Sleep(time.Minute)
		lock.Close()
	},
}

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		roles[role](os.Args[1:])
		return
	}
	os.Exit(m.Run())
}

func actAs(role string, args ...string) process.Command {
	self, _ := os.Executable() // with none, the command fails
	return process.Command{Program: self, Args: args, Env: []string{roleVariable + "=" + role, "GORACE=atexit_sleep_ms=0"}}
}

func start(role string, args ...string) *exec.Cmd {
	c := actAs(role, args...)
	cmd := exec.Command(c.Program, c.Args...)
	cmd.Env = append(os.Environ(), c.Env...)
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	return cmd
}

// awaitLock reports whether the file comes to be locked, or free, in less time than a holder sleeps.
func awaitLock(name string, isHeld bool) bool {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		// A shared lock, so that two who wait do not take each other for the holder.
		lock := flock.New(name)
		isFree, _ := lock.TryRLock()
		lock.Close()
		if isFree != isHeld {
			return true
		}
	}
	return false
}

func TestRun(t *testing.T) {
	t.Setenv("KEPT", "kept")
	t.Setenv("DROPPED", "dropped")
	c := actAs("report", "$HOME; *")
	c.Dir = t.TempDir()
	c.Stdin = "input "
	c.Env = append(c.Env, "ADDED=added")
	c.Unset = []string{"DROPPED"}
	if err := os.WriteFile(filepath.Join(c.Dir, "here"), []byte("words"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := process.Run(t.Context(), c)
	if err != nil || string(out.Stdout) != "input $HOME; * kept  added" || string(out.Stderr) != "words" || out.ExitCode != 3 {
		t.Errorf("got %q, %q, %d, %v", out.Stdout, out.Stderr, out.ExitCode, err)
	}
}

func TestShellLine(t *testing.T) {
	out, err := process.Run(t.Context(), process.Command{Shell: "echo one&& exit 4\n"})
	if err != nil || strings.TrimSpace(string(out.Stdout)) != "one" || out.ExitCode != 4 {
		t.Errorf("got %q, %d, %v", out.Stdout, out.ExitCode, err)
	}
}

func TestInputNeedNotBeRead(t *testing.T) {
	c := actAs("quit")
	c.Stdin = strings.Repeat("x", 1<<20)
	if out, err := process.Run(t.Context(), c); err != nil || out.ExitCode != 0 {
		t.Errorf("got %d, %v", out.ExitCode, err)
	}
}

func TestMissingProgram(t *testing.T) {
	if out, err := process.Run(t.Context(), process.Command{Program: "no-such-program"}); !errors.Is(err, process.ErrNotStarted) || out.ExitCode != -1 {
		t.Errorf("got %d, %v", out.ExitCode, err)
	}
}

func TestDeathBySignal(t *testing.T) {
	testenv.POSIX(t, "signals")
	out, err := process.Run(t.Context(), process.Command{Shell: "kill -s KILL $$"})
	if err == nil || !strings.Contains(err.Error(), "was stopped (signal: killed)") || out.ExitCode != -1 {
		t.Errorf("got %d, %v", out.ExitCode, err)
	}
}

func TestLimits(t *testing.T) {
	slow := actAs("sleep")
	slow.Timeout = 20 * time.Millisecond
	if _, err := process.Run(t.Context(), slow); !errors.Is(err, process.ErrTimeout) {
		t.Errorf("got %v", err)
	}
	loud := actAs("stdout")
	loud.MaxOutput = 4
	out, err := process.Run(t.Context(), loud)
	if !errors.Is(err, process.ErrTooMuchOutput) || string(out.Stdout) != "y\ny\n" {
		t.Errorf("got %q, %v", out.Stdout, err)
	}
	out, err = process.Run(t.Context(), actAs("stderr"))
	if err != nil || len(out.Stderr) != 1<<20 {
		t.Errorf("got %d bytes, %v", len(out.Stderr), err)
	}
}

// A grandchild holds a lock, so the lock's release shows that it is gone.
func TestCancellingEndsChildrenToo(t *testing.T) {
	lock := filepath.Join(t.TempDir(), "lock")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := process.Run(ctx, actAs("wrapper", lock))
		done <- err
	}()
	if !awaitLock(lock, true) {
		t.Error("the grandchild did not start")
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if !awaitLock(lock, false) {
		t.Error("the grandchild survived")
	}
}

func TestNothingOutlivesAnEchoedProgram(t *testing.T) {
	lock := filepath.Join(t.TempDir(), "lock")
	c := actAs("launcher", lock)
	c.Echo = io.Discard
	if _, err := process.Run(t.Context(), c); err != nil || !awaitLock(lock, false) {
		t.Errorf("the child survived, or: %v", err)
	}
}
