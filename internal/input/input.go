// Package input turns a file that a user brings into clean text, tables or a
// workbook, within limits. It knows encodings and containers, and nothing of
// what the contents mean. Every error starts with the file's name.
package input

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"

	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// File is a text file or a workbook, held in memory.
type File struct {
	Name string
	// Text is UTF-8 with \n at its line ends. It is empty for a workbook.
	Text string
	// Note says that the encoding was guessed, or nothing.
	Note message.Text

	archive *zip.Reader
	book    *xlsxread.Book
	options Options
}

// IsWorkbook reports whether the file is an .xlsx workbook, whatever its name.
func (f *File) IsWorkbook() bool { return f.archive != nil }

// Options say how to read a file. They can admit less than package limit does; a
// size left at zero takes the usual limit.
type Options struct {
	// Encoding is that of a text that is not Unicode, such as windows-1251.
	Encoding string
	// Bytes is the size of the file, and its size again after gunzip.
	Bytes int64
	// Unzipped is the size of a workbook's parts after unzipping.
	Unzipped int64
	// Cells counts the cells of all tables, with the empty ones that come
	// before the last of each row.
	Cells int
}

// Open reads the file at path within the usual limits.
func Open(store fs.FS, path string) (*File, error) { return Options{}.Open(store, path) }

// Read reads r to its end within the usual limits. Errors call it name.
func Read(name string, r io.Reader) (*File, error) { return Options{}.Read(name, r) }

func (o Options) withDefaults() Options {
	return Options{
		Encoding: o.Encoding,
		Bytes:    cmp.Or(o.Bytes, limit.InputBytes),
		Unzipped: cmp.Or(o.Unzipped, limit.UnzippedBytes),
		Cells:    cmp.Or(o.Cells, limit.TableCells),
	}
}

// Open reads the file at path, from the disk if store is nil. For a missing
// file the error is [fs.ErrNotExist].
func (o Options) Open(store fs.FS, path string) (*File, error) {
	o = o.withDefaults()
	store = cmp.Or[fs.FS](store, files.Disk{})
	file, err := store.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, named(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s: is a folder; name a file inside it", path)
	case info.Size() > o.Bytes:
		return nil, named(path, tooLarge("", o.Bytes))
	}
	return o.Read(path, file)
}

// Read reads r to its end. It refuses a file that is empty, too large, or
// neither text nor a workbook.
func (o Options) Read(name string, r io.Reader) (*File, error) {
	f := &File{Name: name, options: o.withDefaults()}
	if err := f.load(r); err != nil {
		return nil, named(name, err)
	}
	return f, nil
}

func (f *File) load(r io.Reader) error {
	data, err := readAtMost(r, f.options.Bytes)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		if data, err = gunzip(data, f.options.Bytes); err != nil {
			return err
		}
	}
	if isZip(data) {
		if f.archive, err = openZip(data); err != nil {
			return err
		}
		return checkDirectory(f.archive, f.options.Unzipped)
	}
	if err := refuseForeign(data); err != nil {
		return err
	}
	return f.decode(data)
}

// readAtMost gathers pieces and joins them only at the end, so that an
// endless stream costs no more memory than the limit.
func readAtMost(r io.Reader, most int64) ([]byte, error) {
	var pieces [][]byte
	for total, size := int64(0), 4096; ; size = min(2*size, 1<<20) {
		piece := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		n, err := piece.ReadFrom(io.LimitReader(r, int64(size)))
		if err != nil {
			return nil, err
		}
		if total += n; total > most {
			return nil, tooLarge("", most)
		}
		pieces = append(pieces, piece.Bytes())
		if n < int64(size) {
			return bytes.Join(pieces, nil), nil
		}
	}
}

// gunzip measures before it keeps anything, so a bomb takes no memory.
func gunzip(packed []byte, most int64) ([]byte, error) {
	damaged := errors.New("the gzip data is damaged or cut short; fetch or pack the file again")
	z, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, damaged
	}
	size, err := io.Copy(io.Discard, io.LimitReader(z, most+1))
	if size > most {
		return nil, tooLarge(" after unzipping", most)
	}
	if err != nil || z.Reset(bytes.NewReader(packed)) != nil {
		return nil, damaged
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(z, data); err != nil {
		return nil, damaged
	}
	return data, nil
}

func tooLarge(when string, most int64) error {
	size := fmt.Sprintf("%d bytes", most)
	if most >= 1<<20 {
		size = fmt.Sprintf("%d MB", most>>20)
	}
	return limit.Errorf("the file is too large%s; the limit is %s", when, size)
}

func named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
