package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"sync"
)

// Stream is what the path "-" stands for. It keeps what it has read, since a
// model or a pattern may be opened many times, and a pipe gives its bytes once.
type Stream struct {
	io.Reader
	Name string // for messages

	once sync.Once
	data []byte
	err  error
}

// AsStream gives r itself if it is a Stream, and otherwise one that is called
// standard input. r may be nil.
func AsStream(r io.Reader) *Stream {
	if s, ok := r.(*Stream); ok {
		return s
	}
	return &Stream{Reader: r, Name: "standard input"}
}

// OpenOrRead is Open, except that the path "-" stands for r.
func (o Options) OpenOrRead(store fs.FS, path string, r io.Reader) (*File, error) {
	if path != "-" {
		return o.Open(store, path)
	}
	s := AsStream(r)
	if s.Reader == nil {
		return nil, errors.New(`"-" stands for ` + s.Name + ", and there is none")
	}
	s.once.Do(func() { s.data, s.err = readAtMost(s.Reader, o.withDefaults().Bytes) })
	if s.err != nil {
		return nil, named(s.Name, s.err)
	}
	return o.Read(s.Name, bytes.NewReader(s.data))
}
