package vensim

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// controls are the keys of the variables that set the clock, in the order of
// Draft.Timing.
var controls = [...]string{"INITIAL_TIME", "FINAL_TIME", "TIME_STEP", "SAVEPER"}

// setClock takes the control variables out of the model's own.
func (r *reader) setClock() error {
	d := r.out
	d.Clock.DT = 1
	var found [len(controls)]*draft.Def
	var others []*draft.Def
	for _, def := range d.Defs {
		i := slices.Index(controls[:], expr.Key(def.Name))
		switch {
		case i < 0:
			others = append(others, def)
		case found[i] != nil:
			return at(def.Line, def.Name, fmt.Errorf("the model has %s already", found[i].Name))
		case def.From != "" && len(def.Values) == 1 && def.Subscripts == nil:
			def.Eq.Tree, def.Values = expr.Num(def.Values[0]), nil
			found[i] = def
		case def.Kind != system.Auxiliary || def.Graph != nil || def.Subscripts != nil || def.Values != nil:
			return at(def.Line, def.Name, errors.New("lifesheet's clock is fixed; give it a number"))
		default:
			found[i] = def
		}
	}
	d.Defs = others
	for i, def := range found[:3] {
		if def == nil {
			return fmt.Errorf("the model has no %s; the file may be cut short", strings.ReplaceAll(controls[i], "_", " "))
		}
		d.Clock.Units = cmp.Or(d.Clock.Units, def.Units)
		if value, isNumber := expr.Literal(def.Eq.Tree); isNumber {
			*d.Clock.Times()[i] = value
		} else {
			d.Timing[i] = def
		}
	}
	if err := d.Clock.Check(); err != nil && d.Timing == [4]*draft.Def{} {
		return at(found[2].Line, "", err)
	}
	if every := found[3]; every != nil {
		d.Timing[3], d.Clock.Units = every, cmp.Or(d.Clock.Units, every.Units)
		if value, _ := expr.Literal(every.Eq.Tree); value > d.Clock.DT {
			d.Clock.Every = value
		}
	}
	return nil
}

var methodSetting = regexp.MustCompile(`(?m)^[ \t]*15:(?:[^,\n]*,){3}\s*(\d+)`)

// setMethod reads the method of integration from the settings at the file's end.
func (r *reader) setMethod(settings string) error {
	m := methodSetting.FindStringSubmatch(settings)
	if m == nil {
		return nil
	}
	method, ok := map[string]draft.Method{"0": draft.Euler, "1": draft.RK4, "2": draft.Euler, "3": draft.RK2, "4": draft.RK2, "5": draft.RK4}[m[1]]
	switch m[1] {
	case "1", "3":
		r.note("the file asks for %s Auto, which shortens its steps as needed; lifesheet keeps to steps of DT, so try a smaller %s to check the result",
			strings.ToUpper(string(method)), message.Option{Name: "dt"})
	case "2":
		r.note("the file asks for Vensim's Difference method, which has Euler's stocks but reports flows and auxiliaries one step later; lifesheet uses Euler")
	}
	if r.out.Clock.Method = method; !ok {
		return fmt.Errorf("the file's settings ask for integration method %s, which lifesheet does not know", m[1])
	}
	return nil
}
