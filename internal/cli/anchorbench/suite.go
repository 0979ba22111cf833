// Package anchorbench measures anchor ranking: on labelled requests against a stored baseline,
// and on the commits of a repository against BM25.
package anchorbench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// The files in a benchmark's folder.
const (
	SuiteFile    = "scenarios.toml"
	BaselineFile = "baseline.json"
)

// A Suite is a list of labelled requests about the code in one folder.
type Suite struct {
	// Workspace is that folder, relative to the suite's own.
	Workspace string `toml:"workspace"`
	// Scenarios are the requests. No two are the same.
	Scenarios []Scenario `toml:"scenario"`
}

// A Scenario is a request and where its change belongs.
type Scenario struct {
	// Set names a group of scenarios that are totalled together, such as "held-out".
	Set string `toml:"set"`
	// Request is the text that the anchors are ranked for.
	Request string `toml:"request"`
	// Files are the files that the change belongs in, relative to the workspace.
	Files []string `toml:"files"`
	// Anchor names the anchor that the change belongs in. It is empty if there is no single one.
	Anchor string `toml:"anchor"`
}

// ReadSuite reads and checks a file of scenarios.
func ReadSuite(file string) (*Suite, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var s Suite
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte(text.BOM)))).DisallowUnknownFields().Decode(&s)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("%s:%d: %w; a scenario has set, request, files and anchor", file, line, fault)
	}
	if err == nil {
		err = s.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return &s, nil
}

func (s *Suite) check() error {
	if len(s.Scenarios) == 0 {
		return errors.New("it has no [[scenario]]")
	}
	seen := map[string]bool{}
	for i, scenario := range s.Scenarios {
		if scenario.Request == "" || len(scenario.Files) == 0 {
			return fmt.Errorf("scenario %d needs a request and files", i+1)
		}
		if seen[scenario.Request] {
			return fmt.Errorf("the request %q is there twice", scenario.Request)
		}
		seen[scenario.Request] = true
	}
	return nil
}

// Run ranks the anchors under dir for each request. dir is read as a project of its own,
// so that the result does not depend on the names or the policy of the folders above it.
// reranked has the outcomes after model's choice, unless that is nil.
func (s *Suite) Run(ctx context.Context, dir string, model *Model, progress parallel.Progress) (outcomes, reranked []Outcome, err error) {
	root, err := workspace.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	listing, err := root.Walk(nil, workspace.WalkOptions{})
	if err != nil {
		return nil, nil, err
	}
	var index anchors.Index
	for _, rel := range listing.Files {
		src, err := root.Read(rel)
		if err != nil && !errors.Is(err, workspace.ErrTooLarge) {
			return nil, nil, err
		}
		index.Set(rel, src)
	}
	for i, scenario := range s.Scenarios {
		for _, file := range scenario.Files {
			if _, found := slices.BinarySearch(listing.Files, file); !found {
				return nil, nil, fmt.Errorf("scenario %d names %s, which is not in %s", i+1, file, dir)
			}
		}
		result := index.Suggest(scenario.Request, anchors.Options{Limit: depth, Read: root.Read})
		outcomes = append(outcomes, scenario.judge(result))
		if model != nil {
			reranked = append(reranked, scenario.judge(model.reorder(ctx, scenario.Request, result)))
		}
		if progress != nil {
			progress(i+1, len(s.Scenarios))
		}
	}
	return outcomes, reranked, ctx.Err()
}

func (s Scenario) judge(result anchors.Result) Outcome {
	var best anchors.Suggestion
	if len(result.Suggestions) > 0 {
		best = result.Suggestions[0]
	}
	var bestFiles []string
	for _, f := range result.Files[:min(len(result.Files), 3)] {
		bestFiles = append(bestFiles, f.File)
	}
	o := Outcome{Set: cmp.Or(s.Set, "scenarios"), Request: s.Request, RecallAt3: true}
	for _, file := range s.Files {
		o.FilesOK = o.FilesOK || file == best.File
		o.RecallAt3 = o.RecallAt3 && slices.Contains(bestFiles, file)
	}
	if s.Anchor != "" {
		o.AnchorOK = new(o.FilesOK && best.Anchor == s.Anchor)
	}
	return o
}
