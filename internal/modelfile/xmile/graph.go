package xmile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func (v *variable) graph(gf *element) *draft.Graph {
	g := &draft.Graph{Y: v.points(gf.child("ypts")), X: v.points(gf.child("xpts")), Kind: draft.GraphKind(strings.ToLower(gf.get("type")))}
	switch {
	case gf.isTrue("discrete"):
		g.Kind = draft.Discrete
	case !slices.Contains([]draft.GraphKind{"", draft.Continuous, draft.Extrapolate, draft.Discrete}, g.Kind):
		v.in.refuse(gf.line, v.name, "a graphical function of the type "+gf.get("type"))
	case len(g.Y) == 0 && gf.get("name") != "" && gf != v.element:
		// It stands for a graphical function that is defined by itself.
		if shared := v.in.find(identifier(gf.get("name"))); shared != nil && shared.tag == "gf" && shared != v {
			return shared.graph(shared.element)
		}
	}
	if len(g.X) > 0 {
		return g
	}
	scale := gf.child("xscale")
	if scale.get("max") == "" {
		v.in.fail(gf.line, "%s: its graph has neither <xpts> nor <xscale>", v.name)
		return g
	}
	first, last := v.in.number(scale, "min", 0), v.in.number(scale, "max", 0)
	for i := range g.Y {
		// Fifteen digits make the fourth point of ten 0.3, so that an input of 0.3 reaches it.
		x := first + (last-first)*float64(i)/float64(max(1, len(g.Y)-1))
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64)
		g.X = append(g.X, x)
	}
	return g
}

func (v *variable) points(list *element) []float64 {
	if v.in.err != nil {
		return nil
	}
	var values []float64
	separator := cmp.Or(list.get("sep"), ",")
	for text := range strings.FieldsFuncSeq(strings.ReplaceAll(list.content(), separator, " "), unicode.IsSpace) {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			v.in.fail(list.line, "%s: %q in its graph is not a number", v.name, text)
		}
		if len(values) == limit.GraphPoints {
			v.in.tooLarge(list.line, strings.ReplaceAll(v.name, "%", "%%")+": its graph has too many points; the limit is %s", limit.GraphPoints)
			break
		}
		values = append(values, value)
	}
	v.in.spend(v.line, len(values))
	return values
}
