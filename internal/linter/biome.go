package linter

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

var biome = adapter{
	program: "biome",
	// Only the report for people says which fixes are safe, by the project's configuration, and which files were
	// checked. It comes last, so that the --reporter-file that follows these flags takes it.
	flags: []string{
		"lint", "--max-diagnostics=none", "--no-errors-on-unmatched", "--files-ignore-unknown=true", "--colors=off", "--verbose",
		"--reporter=rdjson", "--reporter=default",
	},
	refused: []string{
		"--write", "--fix", "--unsafe", "--suppress", "--reporter", "--reporter-file", "--log-file", "--watch",
		"--stdin-file-path", "--staged", "--changed", "--max-diagnostics", "--colors",
	},
	unset:        []string{"BIOME_LOG_FILE", "BIOME_LOG_LEVEL"},
	configFiles:  []string{"biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"},
	install:      "npm install --save-dev @biomejs/biome",
	syntaxErrors: []string{biomeSyntaxError},
	check:        checkWithBiome,
	ignore:       ignoreForBiome,
	ignoreInFile: ignoreInFileForBiome,
	ruleURL:      biomeRuleURL,
	describe:     describeBiomeRule,
}

var biomeCounting = counting{unit: text.UTF32, breaksAtCR: true}

// biomeSyntaxError is the category of a syntax error.
const biomeSyntaxError = "parse"

func checkWithBiome(ctx context.Context, j *job) error {
	for _, paths := range batches(j.arguments(j.documents)) {
		out, prose, err := runBiome(ctx, j, paths)
		if err != nil {
			return err
		}
		report, err := readRDJSON(out.Stdout)
		if err != nil {
			failure := j.unreadable(out, err)
			if strings.Contains(failure.Output, "--reporter") {
				failure.Remedy = "update Biome to 2.5 or later"
			}
			return failure
		}
		if report.isFromOldBiome() && !biomeReportsFixes(ctx, j) {
			report.dropSuggestions()
			j.notice("reports its fixes only from version 2.5 on; update it")
		}
		if err := readBiome(j, out, report, parseBiomeProse(prose), paths); err != nil {
			return err
		}
	}
	return nil
}

// runBiome returns the output of one run, and its report for people.
func runBiome(ctx context.Context, j *job, paths []string) (out process.Output, prose string, err error) {
	file, err := os.CreateTemp("", "fixpack-biome-")
	if err != nil {
		return out, "", &Error{Linter: j.linter.Name, Problem: "has no place for its report (" + err.Error() + ")", Remedy: "check the temporary folder"}
	}
	file.Close()
	defer os.Remove(file.Name())
	command := j.command(slices.Concat(j.adapter.flags, []string{"--reporter-file=" + file.Name()}, j.linter.Args, paths)...)
	out, err = j.run(ctx, command, 0, 1)
	if err != nil {
		return out, "", err
	}
	data, _ := os.ReadFile(file.Name()) // without it, every fix is for review
	return out, string(data), nil
}

var biomeVersion = lazy.Regexp(`\d+\.\d+`)

// biomeReportsFixes reports whether the program is known to be of a version whose suggestions are edits.
func biomeReportsFixes(ctx context.Context, j *job) bool {
	out, err := j.run(ctx, j.command("--version"), 0)
	return err == nil && semver.Compare("v"+string(biomeVersion().Find(out.Stdout)), "v2.5") >= 0
}

// readBiome adds the findings of one run on paths to the job.
func readBiome(j *job, out process.Output, report *rdjsonReport, prose biomeProse, paths []string) error {
	if out.ExitCode != 0 && len(report.Diagnostics) == 0 {
		return j.failed(out, "exited with status %d and reported nothing", out.ExitCode)
	}
	// "biome lint --write" leaves a file with a syntax error alone.
	isBroken := map[string]bool{}
	for _, d := range report.Diagnostics {
		isBroken[d.Location.Path] = isBroken[d.Location.Path] || d.Code.Value == biomeSyntaxError
	}
	for _, d := range report.Diagnostics {
		doc := j.document(d.Location.Path)
		switch {
		case doc != nil:
			if err := addBiomeDiagnostic(j, doc, d, prose, isBroken[d.Location.Path]); err != nil {
				return j.misplaced(doc, err)
			}
		case d.Severity == "error" || d.Severity == "" && out.ExitCode != 0:
			// rdjson does not name the file that could not be read.
			name := cmp.Or(d.Location.Path, text.FirstFew(prose.skipped[d.Code.Value], 3), "a file")
			return j.failed(process.Output{Stderr: []byte(d.Message)}, "could not check %s", name)
		default:
			j.notice(cmp.Or(d.Location.Path, text.FirstFew(prose.skipped[d.Code.Value], 3), d.Code.Value) + ": " + d.Message)
		}
	}
	markIgnoredByBiome(j, prose, paths)
	return nil
}

func addBiomeDiagnostic(j *job, doc *document, d rdjsonDiagnostic, prose biomeProse, isBroken bool) (err error) {
	category := d.Code.Value
	f := analysis.Finding{
		Message:  biomeMessage(d.Message, category),
		URL:      cmp.Or(d.Code.URL, biomeRuleURL(biomeCode(category))),
		Severity: cmp.Or(levelSeverities[string(d.Severity)], analysis.Medium),
	}
	if category == biomeSyntaxError {
		f.Severity = analysis.High
	}
	if at := d.Location.Range; at != (rdjsonRange{}) {
		f.Start, f.End, err = biomeSpan(doc, at)
		if err != nil {
			return err
		}
	}
	// Biome makes one span of each fix, so a second suggestion is an alternative.
	if len(d.Suggestions) > 0 {
		edit := analysis.Edit{New: withLineEndsOf(doc.Text, d.Suggestions[0].Text)}
		edit.Start, edit.End, err = biomeSpan(doc, d.Suggestions[0].Range)
		if err != nil {
			return err
		}
		from := d.Location.Range.Start
		label := prose.fixes[fmt.Sprintf("%s:%d:%d %s", d.Location.Path, from.Line, from.Column, category)]
		f.Fix = &analysis.Fix{Title: cmp.Or(label.title, "Fix "+biomeCode(category)), Safety: analysis.Review, Edits: []analysis.Edit{edit}}
		if label.isSafe && !isBroken {
			f.Fix.Safety = analysis.Safe
		}
	}
	j.report(doc, cmp.Or(biomeCode(category), "unnamed"), f)
	return nil
}

func biomeSpan(doc *document, r rdjsonRange) (start, end int, err error) {
	to := cmp.Or(r.End, r.Start)
	return doc.positions(biomeCounting).span(position{r.Start.Line, r.Start.Column}, position{to.Line, to.Column})
}

// markIgnoredByBiome marks those of paths that Biome's configuration leaves out, or that are too large for it.
func markIgnoredByBiome(j *job, prose biomeProse, paths []string) {
	checked := map[*document]bool{}
	for _, name := range prose.processed {
		checked[j.document(name)] = true
	}
	for _, names := range prose.skipped {
		for _, name := range names {
			checked[j.document(name)] = false
		}
	}
	for _, name := range paths {
		if doc := j.document(name); doc != nil {
			doc.ignored = prose.listsFiles && !checked[doc] && len(doc.findings) == 0
		}
	}
}
