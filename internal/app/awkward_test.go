package app_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/model"
)

// In these files, each word in capitals after a $ becomes an awkward text.
const (
	awkwardPlain = `format = 2
title = $TITLE
about = $ABOUT
time = { stop = 2, units = $TIME }
constants.k = { value = 1, units = $UNITS, about = $ABOUT }
constants.$CONSTANT = { value = 1, min = 0, max = 2, units = $UNITS }
stocks.$STOCK = { initial = 5, units = $UNITS, about = $ABOUT }
flows.$FLOW = { from = $STOCK, equation = "k", units = $UNITS }
auxiliaries.$GRAPH = { equation = "TIME", units = $UNITS, graph = { x = [0, 1], y = [0, 1] } }`
	awkwardBoard = `format = 2
title = $TITLE
about = $ABOUT
board = { rows = 2, columns = 2 }
constants.k = { value = 1, about = $ABOUT }
stocks.s = { initial = 1, label = $STOCK }
flows.f = { to = "s", equation = "k", label = $FLOW }
measures.total = { equation = "SUM(s)", label = $GRAPH, about = $ABOUT }
sentences.always.say = $CONSTANT`
)

func makeAwkward(source string, random *rand.Rand) string {
	pieces := []string{`"`, "'", "<", ">", "&", "&amp;", "]]>", "<!--", `\`, "%s", "_x0041_", "A1", " ", "\uFFFE", "é", "𝄞"}
	for _, word := range strings.Fields("CONSTANT STOCK FLOW GRAPH TITLE ABOUT TIME UNITS") {
		if word == "TITLE" { // the names are done, which cannot have these
			pieces = append(pieces, "\t", "\r", "\n", "\a")
		}
		text := strings.ToLower(word)
		for range 5 {
			text += pieces[random.IntN(len(pieces))]
		}
		quoted, _ := json.Marshal(text) // TOML has the same escapes
		source = strings.ReplaceAll(source, "$"+word, string(quoted))
	}
	return source
}

func parseXML(data []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func TestAwkwardTextsGiveWellFormedXML(t *testing.T) {
	for seed := range uint64(12) {
		for _, template := range []string{awkwardPlain, awkwardBoard} {
			p, source := newPage(t), makeAwkward(template, rand.New(rand.NewPCG(seed, 0)))
			p.store.Put("m.toml", []byte(source))
			m := model.Options{Model: "m.toml"}
			if template == awkwardBoard {
				m.Generations = 2
			}
			for _, name := range []string{"m.xlsx", "m.svg", "m.stmx"} {
				must(t, p.Export(t.Context(), app.ExportJob{Model: m, Output: app.Output{Path: name}}))
			}
			vary := sweep.Options{Vary: []string{"k=1,2"}, Runs: new(1)}
			must(t, app.Sweep(t.Context(), p.App, app.SweepJob{Model: m, Options: vary, Output: app.Output{Path: "sweep.xlsx"}}))

			for _, name := range []string{"m.xlsx", "sweep.xlsx", "m.svg", "m.stmx"} {
				data, err := fs.ReadFile(&p.store, name)
				must(t, err)
				parts := map[string][]byte{"": data}
				if strings.HasSuffix(name, ".xlsx") {
					parts = testkit.Open(t, data).Parts()
				}
				for part, data := range parts {
					if err := parseXML(data); err != nil {
						t.Fatalf("%s %s: %v, from\n%s", name, part, err, source)
					}
				}
			}
		}
	}
}
