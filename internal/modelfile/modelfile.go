// Package modelfile tells the formats of model files apart by their content,
// and gives each to its reader.
package modelfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Read gives the model in a text: TOML, XMILE or Vensim. from has what it needs of other files, or is nil.
func Read(name, text string, from draft.Files) (model toml.File, err error) {
	switch {
	case xmile.Is(text):
		model.Plain, err = xmile.Read(name, text, from)
	case vensim.Is(text):
		model.Plain, err = vensim.Read(name, text, from)
	case len(text) > limit.ModelBytes:
		err = limit.Errorf("%s: the file is too large; the limit is %d bytes", name, limit.ModelBytes)
	default:
		model, err = toml.Parse(name, text, from)
	}
	d := model.Plain
	if d == nil {
		return model, err
	}
	if from != nil {
		err = from.AddSeries(d)
	}
	if d.Links != nil && d.Outside.Inputs == nil {
		const note = "the model has a link to the data in %s, but runs on the values that were saved in it, which may be older; %s reads that file"
		d.Notes = append(d.Notes, message.New(note, message.List(slices.Compact(d.Links), "and"), message.Data))
	}
	return model, err
}

// ReadPlain is Read for a plain model, which it makes Legacy if asked to.
func ReadPlain(name, text string, from draft.Files, legacy bool) (*draft.Draft, error) {
	if legacy && xmile.Is(text) {
		return xmile.ReadLegacy(name, text)
	}
	file, err := Read(name, text, from)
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
