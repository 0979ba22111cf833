package anchors

import (
	"errors"

	"github.com/fixpack/fixpack/internal/codec"
)

// Encode returns what [Index.Set] would keep of a file, for [Index.SetEncoded]. Only the same
// build of this package can read it, so it suits a cache and nothing else.
func Encode(path, src string) string {
	doc := buildDocument(path, src)
	var e codec.Encoder
	e.Text(doc.path)
	e.Text(doc.table)
	codec.WriteTexts(&e, doc.auxiliaryTerms)
	e.Int(int(doc.pathRoles))
	e.Int(int(doc.content))
	e.Bool(doc.generated)
	e.Text(doc.omission)
	e.Int(len(doc.entries))
	for i := range doc.entries {
		doc.entries[i].encode(&e)
	}
	return string(e)
}

// SetEncoded is like [Index.Set] for a file that [Encode] has read, and takes a small part of the time.
func (ix *Index) SetEncoded(encoded string) error {
	d := codec.Decoder{Rest: encoded}
	doc := &document{path: d.Text(), table: d.Text(), auxiliaryTerms: codec.ReadTexts[term](&d)}
	doc.pathRoles = role(d.Int())
	doc.content = content(d.Int())
	doc.generated = d.Bool()
	doc.omission = d.Text()
	doc.entries = codec.MakeList[entry](&d)
	for i := range doc.entries {
		doc.entries[i].decode(&d)
	}
	if !d.Succeeded() {
		return errors.New("the encoded anchors are damaged: index the file's text instead")
	}
	ix.add(doc)
	return nil
}

// stringFields and intFields list the fields in their stored order, for both directions.
func (e *entry) stringFields() [6]*string {
	return [...]*string{&e.Name, (*string)(&e.Kind), &e.Scope, &e.identifier, &e.parent, (*string)(&e.references)}
}

func (e *entry) intFields() [6]*int {
	return [...]*int{&e.Line, &e.EndLine, &e.signatureLine, &e.signatureEndLine, &e.length, &e.branches}
}

func (e *entry) encode(out *codec.Encoder) {
	for _, s := range e.stringFields() {
		out.Text(*s)
	}
	for _, n := range e.intFields() {
		out.Int(*n)
	}
	out.Bool(e.Marked)
	out.Bool(e.Wrapper)
	out.Bool(e.hasRoute)
	codec.WriteTexts(out, e.Markers)
	codec.WriteTexts(out, e.nameTerms)
	out.Int(int(e.nameRoles))
	out.Int(len(e.constants))
	for _, c := range e.constants {
		out.Text(c.name)
		codec.WriteTexts(out, c.terms)
		out.Bool(c.isNumber)
	}
}

func (e *entry) decode(d *codec.Decoder) {
	for _, s := range e.stringFields() {
		*s = d.Text()
	}
	for _, n := range e.intFields() {
		*n = d.Int()
	}
	e.Marked = d.Bool()
	e.Wrapper = d.Bool()
	e.hasRoute = d.Bool()
	e.Markers = codec.ReadTexts[string](d)
	e.nameTerms = codec.ReadTexts[term](d)
	e.nameRoles = role(d.Int())
	e.constants = codec.MakeList[constant](d)
	for i := range e.constants {
		e.constants[i] = constant{name: d.Text(), terms: codec.ReadTexts[term](d), isNumber: d.Bool()}
	}
}
