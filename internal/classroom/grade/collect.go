package grade

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/limit"
)

// A source is one file that was handed in, on disk or in an archive.
type source struct {
	name string
	open func() (io.ReadCloser, error)
}

// read gives the file's bytes, or one more than a hand-in may have.
func (s source) read() ([]byte, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(io.LimitReader(r, limit.HandInBytes+1))
}

// A collector finds the sources. Archives are read in place, never unpacked.
type collector struct {
	store    files.Store
	sources  []source
	archives []io.Closer
	seen     map[string]bool // real paths, so that a file named twice counts once
	nested   int             // bytes of archives within archives
}

func (c *collector) collect(paths, skip []string) error {
	c.seen = map[string]bool{}
	for _, p := range skip {
		if p != "" {
			c.seen[files.RealPath(c.store, p)] = true
		}
	}
	if !slices.ContainsFunc(paths, func(p string) bool { _, err := c.store.Stat(p); return !errors.Is(err, fs.ErrNotExist) }) {
		return fmt.Errorf("%s: no such file or folder; name the hand-ins, their folder or their zip archive", paths[0])
	}
	for _, p := range paths {
		if !lockFile(filepath.Base(p)) {
			c.addPath(p)
		}
	}
	if c.full() {
		return fmt.Errorf("too many files among the hand-ins; the limit is %d", limit.HandIns)
	}
	return nil
}

func (c *collector) full() bool { return len(c.sources) > limit.HandIns }

func lockFile(name string) bool {
	return strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock")
}

// clutter reports whether a name is one that systems leave among people's files.
func clutter(name string) bool {
	return lockFile(name) || strings.HasPrefix(name, ".") && name != "." && name != ".." ||
		slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini", exercise.RecordName}, strings.ToLower(name))
}

// IsClutter reports whether a path inside a folder or an archive is no one's hand-in.
func IsClutter(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), clutter) }

func (c *collector) add(name string, open func() (io.ReadCloser, error)) {
	c.sources = append(c.sources, source{strings.ToValidUTF8(name, "?"), open})
}

func (c *collector) addFailure(name string, err error) {
	c.add(name, func() (io.ReadCloser, error) { return nil, err })
}

func (c *collector) addPath(p string) {
	resolved := files.RealPath(c.store, p)
	if c.seen[resolved] || c.full() {
		return
	}
	c.seen[resolved] = true
	name := filepath.ToSlash(p)
	switch info, err := c.store.Stat(p); {
	case err != nil:
		c.addFailure(name, err)
	case info.IsDir():
		entries, err := fs.ReadDir(c.store, p)
		if err != nil {
			c.addFailure(name, err)
		}
		for _, entry := range entries {
			if !clutter(entry.Name()) {
				c.addPath(filepath.Join(p, entry.Name()))
			}
		}
	case !info.Mode().IsRegular():
		c.addFailure(name, errors.New("it is not an ordinary file"))
	default:
		if file, err := c.store.Open(p); err == nil {
			if archive := asArchive(file, info.Size()); archive != nil {
				c.archives = append(c.archives, file)
				c.addArchive(name, archive, true)
				return
			}
			_ = file.Close()
		}
		c.add(name, func() (io.ReadCloser, error) { return c.store.Open(p) })
	}
}

// asArchive opens a zip archive of files. It gives nil for anything else, and
// for a document, which is a zip file too.
func asArchive(file io.Reader, size int64) *zip.Reader {
	seekable, ok := file.(io.ReaderAt)
	if !ok {
		return nil
	}
	archive, _ := zip.NewReader(seekable, size) // it is still given when a name is unsafe to unpack
	if archive == nil || len(archive.File) == 0 || slices.ContainsFunc(archive.File, partOfDocument) {
		return nil
	}
	return archive
}

func partOfDocument(f *zip.File) bool {
	return f.Name == "[Content_Types].xml" || f.Name == "mimetype" || strings.HasPrefix(f.Name, "xl/") || path.Ext(f.Name) == ".iwa"
}

// addArchive adds an archive's files. A student's own zip inside the class's
// is opened too, but nothing deeper.
func (c *collector) addArchive(name string, archive *zip.Reader, outermost bool) {
	for _, f := range archive.File {
		inside := strings.ReplaceAll(f.Name, `\`, "/")
		if c.full() || strings.HasSuffix(inside, "/") || IsClutter(inside) {
			continue
		}
		member := source{name + "/" + inside, f.Open}
		if f.Flags&1 != 0 {
			c.addFailure(member.name, errors.New("it is in an archive with a password; unpack it first"))
			continue
		}
		if outermost && strings.EqualFold(path.Ext(inside), ".zip") && c.nested < limit.InputBytes {
			data, _ := member.read() // a failure comes up again when it is read as a hand-in
			c.nested += len(data)
			if inner := asArchive(bytes.NewReader(data), int64(len(data))); inner != nil {
				c.addArchive(member.name, inner, false)
				continue
			}
		}
		c.add(member.name, member.open)
	}
}
