// Package codec writes numbers and strings in the compact form that the caches store. Decoding is
// most of the work of a cached run, so a decoded string is a slice of the input, not a copy.
package codec

import (
	"encoding/binary"
	"math"
)

// An Encoder is the bytes that have been written so far.
type Encoder []byte

// Int appends a number that is not negative and fits in 31 bits.
func (e *Encoder) Int(n int) { *e = binary.AppendUvarint(*e, uint64(n)) }

// Uint64 appends a number of any size, such as a hash.
func (e *Encoder) Uint64(n uint64) { *e = binary.LittleEndian.AppendUint64(*e, n) }

// Bool appends a truth value.
func (e *Encoder) Bool(b bool) {
	if b {
		e.Int(1)
	} else {
		e.Int(0)
	}
}

// Text appends a string with its length.
func (e *Encoder) Text(s string) {
	e.Int(len(s))
	*e = append(*e, s...)
}

// WriteTexts appends a list of strings.
func WriteTexts[S ~string](e *Encoder, list []S) {
	e.Int(len(list))
	for _, s := range list {
		e.Text(string(s))
	}
}

// A Decoder reads what an [Encoder] wrote. Once it has failed, it returns zero values.
type Decoder struct {
	// Rest is what has not been read.
	Rest   string
	failed bool
}

// Succeeded reports whether all of the input was read, and nothing was missing.
func (d *Decoder) Succeeded() bool { return !d.failed && d.Rest == "" }

// Fail gives up on the input.
func (d *Decoder) Fail() {
	d.Rest = ""
	d.failed = true
}

func (d *Decoder) take(n int) string {
	if n > len(d.Rest) {
		d.Fail()
		return ""
	}
	s := d.Rest[:n]
	d.Rest = d.Rest[n:]
	return s
}

// Int reads what [Encoder.Int] wrote.
func (d *Decoder) Int() int {
	// Most numbers take one byte.
	if d.Rest != "" && d.Rest[0] < 0x80 {
		n := d.Rest[0]
		d.Rest = d.Rest[1:]
		return int(n)
	}
	n, size := binary.Uvarint([]byte(d.Rest[:min(len(d.Rest), binary.MaxVarintLen32)]))
	if size <= 0 || n > math.MaxInt32 {
		d.Fail()
		return 0
	}
	d.Rest = d.Rest[size:]
	return int(n)
}

// Uint64 reads what [Encoder.Uint64] wrote.
func (d *Decoder) Uint64() uint64 {
	var b [8]byte
	copy(b[:], d.take(len(b)))
	return binary.LittleEndian.Uint64(b[:])
}

// Bool reads what [Encoder.Bool] wrote.
func (d *Decoder) Bool() bool { return d.Int() != 0 }

// Text reads what [Encoder.Text] wrote.
func (d *Decoder) Text() string { return d.take(d.Int()) }

// MakeList reads a length and returns a list that long, or nil for none.
func MakeList[T any](d *Decoder) []T {
	n := d.Int()
	if n > len(d.Rest) {
		d.Fail()
	}
	if n == 0 || d.failed {
		return nil
	}
	return make([]T, n)
}

// ReadTexts reads what [WriteTexts] wrote.
func ReadTexts[S ~string](d *Decoder) []S {
	list := MakeList[S](d)
	for i := range list {
		list[i] = S(d.Text())
	}
	return list
}
