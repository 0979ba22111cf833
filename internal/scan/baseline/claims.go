package baseline

import "sync"

// Claims record which present file each old finding has gone to, so that one that was copied to two
// files accounts for only one of them. They are safe for concurrent use, and the zero value is ready.
type Claims struct{ owners sync.Map }

// A claim names an old finding in a whole project.
type claim struct {
	path, rule, message string
	start               int
}

func claimOf(old *record) claim { return claim{old.path, old.Rule, old.Message, old.Start} }

// isTaken reports whether an old finding has gone to another file than the one at rel. c may be nil.
func (c *Claims) isTaken(old *record, rel string) bool {
	if c == nil {
		return false
	}
	owner, isClaimed := c.owners.Load(claimOf(old))
	return isClaimed && owner != rel
}

func (c *Claims) take(old *record, rel string) {
	if c != nil {
		c.owners.Store(claimOf(old), rel)
	}
}
