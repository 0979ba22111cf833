package state

import (
	"fmt"
	"os"
	"strings"
)

// A Receipt is the proof that one plan was applied.
type Receipt struct {
	Version int    `json:"version"` // set by the store
	Journal string `json:"journal"` // set by the store: the ID of the run
	PlanID  string `json:"plan_id"`
	PackID  string `json:"pack_id,omitempty"`
	Recipe  string `json:"recipe,omitempty"`
	Context string `json:"context,omitempty"`
	// The file is the plan's first, and most plans have no other.
	ReceiptFile
	// Files has all of them, if there are several.
	Files []ReceiptFile `json:"files,omitempty"`
}

// A ReceiptFile is what a plan did in one file.
type ReceiptFile struct {
	File       Path     `json:"file"`
	Findings   []string `json:"findings"`
	BeforeHash string   `json:"before_hash"` // empty if there was no file
	AfterHash  string   `json:"after_hash"`  // empty if there is none now
	PolicyHash string   `json:"policy_hash"`
}

// saveReceipts does not wait for the disk: recovery reads no receipt, and a
// large run has thousands.
func (w *Writer) saveReceipts(id string, receipts []Receipt) error {
	for i, r := range receipts {
		r.Version, r.Journal = formatVersion, id
		name := fmt.Sprintf("%s/%s-%d.json", receiptsDir, id, i+1)
		err := w.step("write", name, func() error {
			return w.createFile(draftFile, 0o666, func(f *os.File) error {
				_, err := f.Write(encode(r, "  "))
				return err
			})
		})
		if err == nil {
			err = w.rename(draftFile, name) // so that a reader never sees half of one
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeReceipts removes the receipts of the runs for which drop is true.
func (w *Writer) removeReceipts(drop func(id string) bool) error {
	names, err := w.store.list(receiptsDir)
	for _, name := range names {
		if id, _, _ := strings.Cut(name, "-"); err == nil && runNumber(id) > 0 && drop(id) {
			err = w.remove(receiptsDir + "/" + name)
		}
	}
	return err
}
