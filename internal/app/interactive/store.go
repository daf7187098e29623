package interactive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// File is one that the user has brought. One that is too large for a job is refused by its Size alone.
type File struct {
	Name string
	Size int64
	Data io.ReaderAt
}

// store holds the user's files, and in memory those that a job writes.
type store struct {
	files.Memory
	brought map[string]File
	// paths has the name of each file that was brought, in order.
	paths []string
	// opens counts how often each file has been opened.
	opens      map[string]int
	opensMutex sync.Mutex // hand-ins are opened side by side
	saved      draft.Outside
}

// newStore numbers the files that share a name, so that none hides another.
func newStore(brought []File) *store {
	s := &store{brought: map[string]File{}, opens: map[string]int{}}
	for _, f := range brought {
		ending := path.Ext(f.Name)
		stem := strings.TrimSuffix(f.Name, ending)
		for n := 2; s.brought[f.Name].Data != nil; n++ {
			f.Name = fmt.Sprintf("%s (%d)%s", stem, n, ending)
		}
		s.brought[f.Name], s.paths = f, append(s.paths, f.Name)
		s.Put(f.Name, nil) // so that its folder lists it
	}
	_ = s.MkdirAll(outputs) // if a file is in the way, the job that writes there says so
	return s
}

// outputs is a folder for the files that must not be mistaken for the user's own.
const outputs = ".outputs/"

// tops gives the files and folders that the user dropped, from the paths of all the files in them.
func tops(paths []string) (all []string) {
	for _, name := range paths {
		top, _, _ := strings.Cut(name, "/")
		all = append(all, top)
	}
	return slices.Compact(all)
}

func (s *store) Open(name string) (fs.File, error) {
	s.opensMutex.Lock()
	s.opens[name]++
	s.opensMutex.Unlock()
	if f, ok := s.brought[name]; ok {
		return openFile{io.NewSectionReader(f.Data, 0, f.Size), name}, nil
	}
	return s.Memory.Open(name)
}

func (s *store) Stat(name string) (fs.FileInfo, error) {
	f, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	return f.Stat()
}

// openFile is an fs.File, and its own fs.FileInfo.
type openFile struct {
	*io.SectionReader
	name string
}

func (f openFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f openFile) Name() string               { return path.Base(f.name) }
func (openFile) Close() error                 { return nil }
func (openFile) Mode() fs.FileMode            { return 0o444 }
func (openFile) ModTime() time.Time           { return time.Time{} }
func (openFile) IsDir() bool                  { return false }
func (openFile) Sys() any                     { return nil }

// deliver hands over a file that the job has written.
func (s *Session) deliver(name string) error {
	data, err := fs.ReadFile(&s.store.Memory, name)
	if err == nil {
		s.host.Deliver(path.Base(name), data)
	}
	return err
}

// deliverFolder hands over a folder that the job has written, as a zip archive.
func (s *Session) deliverFolder(dir string) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	err := fs.WalkDir(&s.store.Memory, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(&s.store.Memory, name)
		if err != nil {
			return err
		}
		w, err := archive.CreateHeader(&zip.FileHeader{Name: strings.TrimPrefix(name, dir+"/"), Modified: time.Now()})
		if err == nil {
			_, err = w.Write(content)
		}
		return err
	})
	if err == nil {
		err = archive.Close()
	}
	if err == nil {
		s.host.Deliver(path.Base(dir)+".zip", data.Bytes())
	}
	return err
}
