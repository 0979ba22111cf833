package policy

import (
	"slices"
	"strings"
	"time"
)

// DefaultCheckTimeout is the time limit of a check whose table has none.
const DefaultCheckTimeout = 600 * time.Second

// A Check is a command that proves an edit by exiting with status 0, such as the project's tests.
// It is an entry of [[checks]], or a command that was given to --check.
type Check struct {
	// Name is what reports call it. The default is its command.
	Name string
	// Command is the program and its arguments. It is nil if Shell is set.
	Command []string
	// Shell is a command line for the system's shell. It is empty if Command is set.
	Shell string
	// Dir is the folder in which it runs, as for a [Linter].
	Dir string
	// Timeout is how long one run may take. It is never zero.
	Timeout time.Duration
}

func checkKeys(c *Check) keyReaders {
	return keyReaders{
		"name":    stringInto(&c.Name),
		"command": commandOrLineInto(&c.Command, &c.Shell, `["pytest", "-q"] or "make test"`),
		"timeout": secondsInto(&c.Timeout),
	}
}

// commandOrLineInto reads a list of words into command, or a line for the shell into shell. An error shows the examples.
func commandOrLineInto(command *[]string, shell *string, examples string) func(value) {
	return func(v value) {
		line, isLine := v.raw.(string)
		switch {
		case !isLine:
			commandInto(command)(v)
		case strings.TrimSpace(line) == "":
			v.mustBe("a command, such as " + examples)
		default:
			*shell = line
		}
	}
}

func (r *reader) readChecks(v value) {
	if !v.isListOfTables() {
		v.warnAtKey("%q is ignored, as it is not a list of tables; write [[checks]] above each one's name and command", v.name)
		return
	}
	for _, item := range v.items() {
		c := &Check{Dir: r.policy.dir, Timeout: DefaultCheckTimeout}
		item.readTable(checkKeys(c))
		if !item.require("command") {
			continue
		}
		if c.Name == "" {
			c.Name = c.Shell + strings.Join(c.Command, " ")
		}
		if slices.ContainsFunc(r.policy.Checks, func(other *Check) bool { return other.Name == c.Name }) {
			item.child("name").fail("there is already a check %q; give each its own name", c.Name)
		}
		r.policy.Checks = append(r.policy.Checks, c)
	}
}
