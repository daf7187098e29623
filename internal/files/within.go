package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrOutside refuses a path that leaves the folder of a Within, if only through a link.
var ErrOutside = errors.New("it lies outside the folder")

// Within opens only the ordinary files in one folder of a store, and in those below it.
// Paths are as the store takes them.
type Within struct {
	Store  fs.FS
	Folder string
}

// Open implements fs.FS.
func (w Within) Open(path string) (fs.File, error) {
	if _, onDisk := w.Store.(Disk); !onDisk {
		if _, isInside := below(w.Folder, path); !isInside {
			return nil, ErrOutside
		}
		return w.Store.Open(filepath.ToSlash(path))
	}
	folder, errFolder := filepath.Abs(w.Folder)
	path, errPath := filepath.Abs(path)
	rest, isInside := below(folder, path)
	realFolder, _ := filepath.EvalSymlinks(folder)
	if target, err := filepath.EvalSymlinks(path); err == nil && isInside { // a Root follows no link that has a full path
		rest, isInside = below(realFolder, target)
	}
	if errFolder != nil || errPath != nil || !isInside {
		return nil, ErrOutside
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	// A pipe would keep Open waiting.
	switch info, err := root.Stat(rest); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil: // package os has no name for this error
		return nil, ErrOutside
	case !info.Mode().IsRegular():
		return nil, errors.New("is not an ordinary file")
	}
	return root.Open(rest)
}

func below(folder, path string) (rest string, isInside bool) {
	rest, err := filepath.Rel(folder, path)
	return rest, err == nil && filepath.IsLocal(rest)
}
