package packet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
)

// Constraints are what an agent's edits must keep to.
type Constraints struct {
	// Paradigm is the policy's hint at a style, such as "oop". Nothing enforces it.
	Paradigm string `json:"paradigm,omitempty"`
	// NoNewDeps forbids adding a dependency to a manifest.
	NoNewDeps bool `json:"no_new_deps"`
	// MaxFilesChanged, if not 0, is the most files that one edit may change.
	MaxFilesChanged int `json:"max_files_changed,omitempty"`
	// DoNotTouch holds the patterns of the protected files.
	DoNotTouch []string `json:"do_not_touch"`
}

// constraintsOf returns the strictest of the root's constraints and those of the files with findings.
func constraintsOf(report *scan.Report) (Constraints, error) {
	root, err := report.Settings.Policy(".")
	if err != nil {
		return Constraints{}, err
	}
	c := Constraints{DoNotTouch: []string{}}
	c.tighten(root.Constraints)
	for _, file := range report.Files {
		c.tighten(file.Policy.Constraints)
	}
	return c, nil
}

func (c *Constraints) tighten(by policy.Constraints) {
	c.Paradigm = cmp.Or(c.Paradigm, by.Paradigm)
	c.NoNewDeps = c.NoNewDeps || by.NoNewDeps
	if by.MaxFilesChanged > 0 {
		c.MaxFilesChanged = min(cmp.Or(c.MaxFilesChanged, by.MaxFilesChanged), by.MaxFilesChanged)
	}
	for _, pattern := range by.DoNotTouch {
		if !slices.Contains(c.DoNotTouch, pattern) {
			c.DoNotTouch = append(c.DoNotTouch, pattern)
		}
	}
}

// addBrokenConstraints adds a violation for each constraint that the edits since base break.
func (p *Packet) addBrokenConstraints(ctx context.Context, settings *project.Settings, base *project.Base, opts Options) error {
	if base.Notice != "" {
		p.Notices = append(p.Notices, base.Notice)
	}
	ignore := []string{FileName}
	if rel, err := settings.Project().Root().Resolve(opts.Output); err == nil {
		ignore = append(ignore, rel)
	}
	broken, err := settings.ViolationsSince(ctx, base, ignore...)
	if err != nil {
		return err
	}
	for _, b := range broken {
		p.Violations = append(p.Violations, Violation{
			ID: b.Constraint, Gate: "constraints", Severity: analysis.Critical,
			Title: "Constraint Broken", Details: b.Message, Files: b.Files,
			Instructions: []string{howToRepair(b, base.Name)},
		})
	}
	return nil
}

func howToRepair(b constraint.Violation, since string) string {
	switch b.Constraint {
	case constraint.NoNewDeps:
		return fmt.Sprintf("Take the new dependency out of %s, and use what the project already has.", b.Files[0])
	case constraint.MaxFilesChanged:
		return fmt.Sprintf("Put some of these files back as they were at %s, and leave them for a later change.", since)
	}
	return fmt.Sprintf("Put %s back as it was at %s, with git: fixpack does not patch a protected file.", b.Files[0], since)
}
