package plainjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// A List is the items of a field, which are made one at a time as they are written.
type List struct {
	name   string
	length int
	item   func(i int) any
}

// ListOf returns the list for the field of that name. It holds what convert returns for each of from.
func ListOf[S, T any](name string, from []S, convert func(S) T) List {
	return List{name, len(from), func(i int) any { return convert(from[i]) }}
}

// WriteWithLists writes what [Write] would if the lists stood in their fields, but never holds more than one of their items.
// Those fields must be empty lists in value, and come in the same order. indent must not be empty, and w should be buffered.
func WriteWithLists(w io.Writer, value any, indent string, lists ...List) error {
	var frame bytes.Buffer
	if err := Write(&frame, value, indent); err != nil {
		return err
	}
	rest := frame.Bytes()
	for _, list := range lists {
		// No string holds this, as its quotes would be escaped there.
		at := bytes.Index(rest, fmt.Appendf(nil, `%s"%s": []`, indent, list.name))
		if at < 0 {
			return fmt.Errorf("there is no empty list named %q", list.name)
		}
		margin := string(rest[bytes.LastIndexByte(rest[:at], '\n')+1:at]) + indent
		at += bytes.IndexByte(rest[at:], ']')
		if _, err := w.Write(rest[:at]); err != nil {
			return err
		}
		if err := list.write(w, margin, indent); err != nil {
			return err
		}
		rest = rest[at:]
	}
	_, err := w.Write(rest)
	return err
}

// write writes all that stands between the brackets of a list whose line begins with margin.
func (l List) write(w io.Writer, margin, indent string) error {
	var item bytes.Buffer
	encoder := json.NewEncoder(&item)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin+indent, indent)
	for i := range l.length {
		item.Reset()
		item.WriteString("\n" + margin + indent)
		if err := encoder.Encode(l.item(i)); err != nil {
			return err
		}
		if i == l.length-1 {
			item.WriteString(margin)
		} else {
			item.Truncate(item.Len() - len("\n"))
			item.WriteByte(',')
		}
		if _, err := w.Write(item.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
