package process

import "bytes"

// A boundedBuffer keeps the first bytes that are written to it, up to a limit, and drops the rest.
type boundedBuffer struct {
	buffer     bytes.Buffer
	limit      int
	onOverflow func()
}

// Write never fails, so that the program does not die of a broken pipe.
func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := b.limit - b.buffer.Len()
	b.buffer.Write(data[:min(room, len(data))])
	if len(data) > room {
		b.onOverflow()
	}
	return len(data), nil
}

// A tailBuffer keeps the last bytes that are written to it, up to a limit.
type tailBuffer struct {
	data  []byte
	limit int
}

func (b *tailBuffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data...)
	b.data = b.data[max(0, len(b.data)-b.limit):]
	return len(data), nil
}
