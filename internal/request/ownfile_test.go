package request_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

func TestEveryBuiltinComesBackFromItsOwnFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range slices.Concat(builtin.Names(), builtin.PlainNames()) {
		for _, o := range starts(seededOptions(t, name, random)) {
			want := newModel(t, o)
			file, text, notes, err := library.Open(want).OwnFile()
			if err != nil || file != name+".toml" {
				t.Fatalf("%s: got the name %s and %v", name, file, err)
			}
			if isNamed := strings.Contains(fmt.Sprint(notes), "the random start and the seed"); isNamed != (o.Random != nil) ||
				strings.Contains(fmt.Sprint(notes), "the last generation") != (o.Generations != 0) {
				t.Errorf("%s has the notes %v", name, notes)
			}
			again := model.Options{Model: file, Generations: o.Generations, Random: o.Random, Seed: o.Seed}
			again.Files = fstest.MapFS{file: {Data: []byte(text)}}
			got := newModel(t, again)
			if string(written(t, export.CSV, got)) != string(written(t, export.CSV, want)) {
				t.Errorf("%s runs otherwise from\n%s", name, text)
			}
		}
	}
}

func TestABoardsOwnFileGainsTheKeysThatItLacks(t *testing.T) {
	const rest = "[stocks]\nheat = 0 # cold\n[flows]\nwarming = { to = \"heat\", equation = \"1\" }\n"
	for before, after := range map[string]string{
		"":                          "start.cells = \"A2=0.5\"\nboard.rows = 3\n",
		"board = { columns = 4 }\n": "start.cells = \"A2=0.5\"\nboard = { rows = 3, columns = 4 }\n",
		"[board] # small\n":         "start.cells = \"A2=0.5\"\n[board] # small\nrows = 3\n",
	} {
		files := fstest.MapFS{"m.toml": {Data: []byte("format = 1\n" + before + rest)}}
		m := newModel(t, model.Options{Model: "m.toml", Files: files, Rows: 3, Cells: []string{"A2=0.5"}})
		if _, text, notes, err := library.Open(m).OwnFile(); text != "format = 1\n"+after+rest || notes != nil || err != nil {
			t.Errorf("got %v, %v and\n%s", notes, err, text)
		}
	}
}
