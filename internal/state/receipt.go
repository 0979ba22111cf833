package state

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/plainjson"
)

// A Receipt is the proof that one plan was applied.
type Receipt struct {
	// Version is the version of the stored format. The [Writer] sets it.
	Version int `json:"version"`
	// Journal is the ID of the run that applied the plan. The [Writer] sets it.
	Journal string `json:"journal"`
	// PlanID is the ID of the plan or patch.
	PlanID string `json:"plan_id"`
	// PackID is the ID of the pack that the plan fixed, or "" if it fixed no pack.
	PackID string `json:"pack_id,omitempty"`
	// Recipe is the ID of the recipe that formed the pack.
	Recipe string `json:"recipe,omitempty"`
	// Context is where the pack is, such as "api.py::fetch".
	Context string `json:"context,omitempty"`
	// Checks names the checks that passed with the whole run. It is empty if none was asked for.
	Checks []string `json:"checks,omitempty"`
	// ReceiptFile describes the plan's first file. Most plans have no other.
	ReceiptFile
	// Files describes all of the plan's files if there are several, and is otherwise empty.
	Files []ReceiptFile `json:"files,omitempty"`
}

// A ReceiptFile is what a plan did in one file.
type ReceiptFile struct {
	// File is the file's path from the root.
	File Path `json:"file"`
	// Findings are the IDs of the findings that the plan fixed in the file.
	Findings []string `json:"findings"`
	// BeforeHash is the [Hash] of the file before the whole run, or "" if there was no file.
	BeforeHash string `json:"before_hash"`
	// AfterHash is the [Hash] of the file after the whole run, or "" if the run deleted it.
	AfterHash string `json:"after_hash"`
	// PolicyHash is the hash of the policy that was in force for the file.
	PolicyHash string `json:"policy_hash"`
}

// saveReceipts stores the receipts of the run id. It does not flush them to
// the disk: recovery reads no receipt, and a large run has thousands.
func (w *Writer) saveReceipts(id string, receipts []Receipt) error {
	for i, r := range receipts {
		r.Version = formatVersion
		r.Journal = id
		name := fmt.Sprintf("%s/%s-%d.json", receiptsDir, id, i+1)
		err := w.writeAtomically(name, 0o666, func(f *os.File) error {
			_, err := f.Write(plainjson.MustMarshal(r, "  "))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// removeReceipts removes the receipts of the runs with the given IDs.
func (w *Writer) removeReceipts(ids ...string) error {
	names, err := w.store.listDir(receiptsDir)
	if err != nil {
		return err
	}
	for _, name := range names {
		id, _, _ := strings.Cut(name, "-")
		if !slices.Contains(ids, id) {
			continue
		}
		if err := w.remove(receiptsDir + "/" + name); err != nil {
			return err
		}
	}
	return nil
}
