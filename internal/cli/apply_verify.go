package cli

import (
	"context"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/text"
)

// verifyFixes returns the fixes that pass the checks, with progress, and prints the warnings about them.
func (c *cli) verifyFixes(ctx context.Context, t *target, fixes *fix.Result, checks app.CheckOptions) (*app.VerifiedFixes, error) {
	update, erase := c.status()
	checks.Progress = update
	verified, err := t.app.VerifyFixes(ctx, fixes, checks)
	erase()
	if err != nil {
		return nil, err
	}
	c.warnAll(verified.Fixes.Warnings())
	for _, failure := range verified.Flaky {
		c.warn("%s", strings.TrimSpace(app.FlakyWarning(failure)+"\n"+indented(failure.Output)))
	}
	return verified, nil
}

// rejected names each plan that the checks kept out, with the output that condemned it.
func (p printer) rejected(plans []app.LeftOut) {
	for _, left := range plans {
		p.line(p.colors.paint(red, "Left out"), " ", p.caption(left.Plan))
		p.line("  ", text.OneLine(left.Reason()))
		if left.Failure != nil && left.Failure.Output != "" {
			p.line(logText(indented(left.Failure.Output)))
		}
		p.line()
	}
}

// indented sets a check's output off from fixpack's own.
func indented(output string) string {
	var b strings.Builder
	for line := range strings.Lines(output) {
		b.WriteString("  | " + line)
	}
	return b.String()
}
