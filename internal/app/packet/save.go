package packet

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// FileName is the file in the root where a packet is saved, unless another is asked for.
const FileName = "fix-packet.json"

// JSON returns the packet as its file holds it.
func (p *Packet) JSON() []byte { return plainjson.MustMarshal(p, "  ") }

// Save writes the packet to [FileName] in root, and returns that file's absolute path.
// It renames the file into place, so an agent never reads half of one, and a
// symlink of that name in a cloned repository cannot lead the write elsewhere.
func (p *Packet) Save(root *workspace.Root) (string, error) {
	name := root.Abs(FileName)
	temporary := name + "." + rand.Text()
	err := os.WriteFile(temporary, p.JSON(), 0o666)
	if err == nil {
		err = system.Rename(temporary, name)
	}
	if err != nil {
		os.Remove(temporary)
		return "", fmt.Errorf("saving %s: %w", name, errors.Unwrap(err))
	}
	return name, nil
}
