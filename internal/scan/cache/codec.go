package cache

import (
	"math"
	"strconv"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/codec"
	"github.com/fixpack/fixpack/internal/syntax"
)

// noFindings begins the encoding of every result that has none: a list of one byte, which is the count 0.
const noFindings = "\x01\x00"

func encodeResult(result Result) string {
	var e codec.Encoder
	e.Text(encodeFindings(result.Findings))
	e.Text(encodeGap(result.Gap))
	e.Text(encodeScopes(result.Scopes))
	return string(e)
}

func decodeResult(encoded, path string, needsScopes bool) (_ Result, ok bool) {
	d := codec.Decoder{Rest: encoded}
	findings, ok := decodeFindings(d.Text(), path)
	result := Result{Findings: findings, Gap: decodeGap(d.Text())}
	if ok && needsScopes {
		result.Scopes, ok = decodeScopes(d.Text())
	}
	return result, ok
}

func encodeFindings(findings []analysis.Finding) string {
	var e codec.Encoder
	e.Int(len(findings))
	previous := stringFields(new(analysis.Finding))
	for i := range findings {
		f := &findings[i]
		// Most strings are those of the finding before, and are not stored again.
		for n, s := range stringFields(f) {
			e.Bool(*s == *previous[n])
			if *s != *previous[n] {
				e.Text(*s)
			}
			previous[n] = s
		}
		for _, n := range intFields(f) {
			e.Int(*n)
		}
		e.Uint64(math.Float64bits(f.Complexity))
		codec.WriteTexts(&e, f.Advice)
		encodeFix(&e, f.Fix)
	}
	return string(e)
}

func decodeFindings(encoded, path string) (findings []analysis.Finding, ok bool) {
	d := codec.Decoder{Rest: encoded}
	findings = codec.MakeList[analysis.Finding](&d)
	for i := range findings {
		f := &findings[i]
		for n, s := range stringFields(f) {
			switch isRepeated := d.Bool(); {
			case !isRepeated:
				*s = d.Text()
			case i > 0:
				*s = *stringFields(&findings[i-1])[n]
			}
		}
		for _, n := range intFields(f) {
			*n = d.Int()
		}
		f.Complexity = math.Float64frombits(d.Uint64())
		f.Advice = codec.ReadTexts[string](&d)
		f.Fix = decodeFix(&d)
		f.Path = path
	}
	return findings, d.Succeeded()
}

func encodeGap(gap *analysis.Gap) string {
	if gap == nil {
		return ""
	}
	var e codec.Encoder
	e.Int(gap.Line)
	e.Text(gap.Reason)
	e.Text(strconv.FormatBool(gap.Routine))
	return string(e)
}

func decodeGap(encoded string) *analysis.Gap {
	if encoded == "" {
		return nil
	}
	d := codec.Decoder{Rest: encoded}
	return &analysis.Gap{Line: d.Int(), Reason: d.Text(), Routine: d.Text() == "true"}
}

func encodeScopes(scopes *[]syntax.Scope) string {
	if scopes == nil {
		return ""
	}
	var e codec.Encoder
	e.Int(len(*scopes))
	for _, s := range *scopes {
		e.Text(s.Path)
		e.Int(int(s.Kind))
		e.Int(s.Parent + 1) // the encoding has no negative numbers
		e.Int(s.Start)
		e.Int(s.End)
	}
	return string(e)
}

func decodeScopes(encoded string) (_ *[]syntax.Scope, ok bool) {
	d := codec.Decoder{Rest: encoded}
	scopes := codec.MakeList[syntax.Scope](&d)
	for i := range scopes {
		scopes[i] = syntax.Scope{Path: d.Text(), Kind: syntax.ScopeKind(d.Int()), Parent: d.Int() - 1, Start: d.Int(), End: d.Int()}
		if scopes[i].Parent >= i {
			return nil, false
		}
	}
	return &scopes, d.Succeeded()
}

// stringFields and intFields list the fields in their stored order, for both directions.
func stringFields(f *analysis.Finding) [6]*string {
	return [...]*string{&f.ID, &f.Rule, &f.Message, (*string)(&f.Severity), &f.Function, &f.Class}
}

func intFields(f *analysis.Finding) [8]*int {
	return [...]*int{&f.Start, &f.End, &f.Line, &f.Column, &f.EndLine, &f.EndColumn, &f.Measured, &f.Limit}
}

func encodeFix(e *codec.Encoder, fix *analysis.Fix) {
	e.Bool(fix != nil)
	if fix == nil {
		return
	}
	e.Text(fix.Title)
	e.Text(string(fix.Safety))
	e.Int(len(fix.Edits))
	for _, edit := range fix.Edits {
		e.Int(edit.Start)
		e.Int(edit.End)
		e.Text(edit.New)
	}
}

func decodeFix(d *codec.Decoder) *analysis.Fix {
	if !d.Bool() {
		return nil
	}
	fix := &analysis.Fix{Title: d.Text(), Safety: analysis.Safety(d.Text()), Edits: codec.MakeList[analysis.Edit](d)}
	for i := range fix.Edits {
		fix.Edits[i] = analysis.Edit{Start: d.Int(), End: d.Int(), New: d.Text()}
	}
	return fix
}
