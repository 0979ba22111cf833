package app

import "github.com/fixpack/fixpack/internal/state"

// A JournalRun is an entry of the journal, and what has become of it.
type JournalRun struct {
	state.Entry
	// RevertedBy is the ID of the run that undid this one, or "".
	RevertedBy string `json:"reverted_by,omitempty"`
}

// Journal returns the runs that wrote, newest first. If some cannot be read, it
// returns the others with the error.
func (a *App) Journal() ([]JournalRun, error) {
	if a.Root() == nil {
		return []JournalRun{}, nil
	}
	entries, err := a.project.Store().Journal()
	runs := make([]JournalRun, len(entries))
	revertedBy := map[string]string{}
	for i, entry := range entries {
		runs[i] = JournalRun{entry, revertedBy[entry.ID]}
		revertedBy[entry.Reverts] = entry.ID
	}
	return runs, err
}
