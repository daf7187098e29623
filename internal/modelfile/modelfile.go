// Package modelfile tells the formats of model files apart by their content,
// and gives each to its reader.
package modelfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Read gives the model in a text: TOML, XMILE or Vensim.
func Read(name, text string) (model toml.File, err error) {
	switch {
	case xmile.Is(text):
		model.Plain, err = xmile.Read(name, text)
	case vensim.Is(text):
		model.Plain, err = vensim.Read(name, text)
	case len(text) > limit.ModelBytes:
		err = limit.Errorf("%s: the file is too large; the limit is %d bytes", name, limit.ModelBytes)
	default:
		return toml.Parse(name, text)
	}
	return model, err
}

// ReadPlain is Read for a plain model, which it makes Legacy if asked to.
func ReadPlain(name, text string, legacy bool) (*draft.Draft, error) {
	if legacy && xmile.Is(text) {
		return xmile.ReadLegacy(name, text)
	}
	file, err := Read(name, text)
	if err != nil {
		return nil, err
	}
	if file.Plain == nil {
		return nil, fmt.Errorf("%s is a board model", name)
	}
	file.Plain.Legacy = legacy
	return file.Plain, nil
}

// HasEnding reports whether a file is named like a model's, even one that is binary or damaged. Read goes by the content alone.
func HasEnding(name string) bool {
	endings := []string{".toml", ".xmile", ".xml", ".stmx", ".itmx", ".mdl", ".stm", ".vmf", ".vpm"}
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}
