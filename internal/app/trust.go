package app

import (
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/project/trust"
)

// Programs returns the programs of every policy that governs a file under
// paths, which are absolute or relative to the root. The default is the whole project.
func (a *App) Programs(paths []string) ([]project.Program, error) {
	listing, err := a.settings.Walk(paths, nil)
	if err != nil {
		return nil, err
	}
	return a.programsOf(listing.Files)
}

// programsOf returns the programs of the root's policy, and of the policies of some files.
func (a *App) programsOf(files []string) ([]project.Program, error) {
	var programs []project.Program
	seen := map[*policy.Policy]bool{}
	for _, rel := range append([]string{"."}, files...) {
		pol, err := a.settings.Policy(rel)
		if err != nil {
			return nil, err
		}
		if !seen[pol] {
			seen[pol] = true
			programs = append(programs, project.ProgramsOf(pol)...)
		}
	}
	return programs, nil
}

// Trust records that the user has agreed to run programs in a project. Only a front end that
// has shown them to the user may call it: the command line and the editor, and never MCP.
func Trust(p *project.Project, programs []project.Program) error {
	if p.Root() == nil {
		return project.ErrNoRoot
	}
	commands := make([]trust.Command, len(programs))
	for i, program := range programs {
		commands[i] = program.Command()
	}
	return trust.Grant(p.Root().Dir(), commands)
}
