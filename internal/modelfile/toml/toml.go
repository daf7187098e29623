// Package toml reads lifesheet's own model files. It knows their keys, and where
// in a file each mistake is. What a model means is for other packages to say.
package toml

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Format is the latest version of the model file. Format 1 has no plain models.
const Format = 2

// File is what a model file holds. One of its fields is set.
type File struct {
	Board *automaton.Model
	Plain *draft.Draft // for plain.Build, which finds the mistakes in its equations' meaning
}

// Parse reads a model file. A mistake in a file of either kind is a *draft.Error,
// which has its line and column. from may be nil.
func Parse(name, text string, from draft.Files) (File, error) {
	root, err := openSource(name, text)
	if err != nil {
		return File{}, err
	}
	top := map[string]entry{}
	for _, e := range root.entries() {
		top[e.name()] = e
	}
	// The format comes first, since a later one may have keys that we do not know.
	format, clock := read(top["format"], "a whole number", 1), top["time"]
	var file File
	switch {
	case !top["format"].present():
		root.fail("a model file starts with the line: format = %d", Format)
	case format < 1 || format > Format:
		top["format"].fail("this file has format %d, and this release of lifesheet reads formats 1 and %d", format, Format)
	case !clock.present():
		root.src.isBoard = true
		file.Board = readBoard(root, format)
		file.Board.Source = text
	case top["board"].present():
		clock.fail("a model has a board or a time table, not both; a board model steps by generations")
	case format == 1:
		clock.fail("a time table needs format = 2 at the top of the file")
	default:
		file.Plain = readPlain(root, from)
		file.Plain.Source = text
	}
	if root.src.err != nil {
		return File{}, root.src.err
	}
	return file, nil
}

// ParseBoard is Parse for a caller that needs a board model.
func ParseBoard(name, text string) (*automaton.Model, error) {
	file, err := Parse(name, text, nil)
	if file.Plain != nil {
		return nil, fmt.Errorf("%s is a plain model, which has no board", name)
	}
	return file.Board, err
}

var modelName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.-]*$`)

func heading(top map[string]entry) (name, title, about string) {
	name = cmp.Or(top["name"].line(), "model")
	if !modelName.MatchString(name) || len([]rune(name)) > 60 {
		top["name"].fail("a model's name has up to 60 letters, digits, spaces, dots, hyphens and underscores; put anything else in title")
	}
	return name, cmp.Or(top["title"].line(), name), top["about"].line()
}
