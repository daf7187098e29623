package diagram

import (
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestConveyorHasSlatsAndAnArrowFromItsTransitTime(t *testing.T) {
	for _, views := range [][]draft.View{nil, {roomyView()}} {
		written := parse(t, strings.Replace(bathtub, "water = 8", "water = '8 * spare'", 1)).Plain
		written.Views = views
		isWater := func(def *draft.Def) bool { return def.Name == "water" }
		written.Defs[slices.IndexFunc(written.Defs, isWater)].Conveyor = &draft.Conveyor{Transit: draft.Equation{Tree: expr.Named("spare")}}
		d := OfPlain(build(t, written))
		if strokes := d.Symbols[0].Strokes(); len(strokes) != 3 || !strings.Contains(d.Key(), "conveyor") {
			t.Errorf("%d views: the conveyor has %d strokes, and the key is %q", len(views), len(strokes), d.Key())
		}
		isTransit := func(a *Arrow) bool { return a.From.Name == "spare" && a.To.Name == "water" && !a.Initial }
		if !slices.ContainsFunc(d.Arrows, isTransit) {
			t.Errorf("%d views: no solid arrow leads from the transit time to the conveyor", len(views))
		}
	}
}
