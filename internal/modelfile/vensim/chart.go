package vensim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

var (
	graphLine = regexp.MustCompile(`(?m)^[ \t]*:(GRAPH|TABLE|REPORT|TITLE|VAR|X-AXIS)\b(.*)$`)
	// Vensim gives this title to a graph whose author has not named it.
	defaultTitle = regexp.MustCompile(`^GRAPH([ _]\d+)?$`)
)

// addCharts reads the custom graphs, and the graphs and sliders on the sketch.
func (r *reader) addCharts(settings string, pages []*page) {
	defs, dimensions := r.byName(), map[string]bool{}
	for _, d := range r.out.Dimensions {
		dimensions[expr.Key(d.Name)] = true
	}
	// A graph may name an element, or an array with its dimensions.
	variable := func(name string) []string {
		whole, list, _ := strings.Cut(name, "[")
		def := cmp.Or(defs[expr.Key(cleanName(name))], defs[expr.Key(cleanName(whole))])
		if def == nil || def.Kind == system.Table {
			return nil
		}
		subscripts := strings.Split(strings.TrimSuffix(strings.ReplaceAll(list, ", ", ","), "]"), ",")
		isDimension := func(subscript string) bool { return subscript == "" || dimensions[expr.Key(subscript)] }
		if len(subscripts) != len(def.Subscripts) || slices.ContainsFunc(subscripts, isDimension) {
			return []string{def.Name}
		}
		return []string{array.Name(def.Name, subscripts)}
	}
	var charts []*draft.Chart
	chart := &draft.Chart{}
	for _, m := range graphLine.FindAllStringSubmatch(settings, -1) {
		switch value := strings.TrimSpace(m[2]); m[1] {
		case "GRAPH":
			chart = &draft.Chart{Title: strings.ReplaceAll(value, "_", " ")}
			charts = append(charts, chart)
		case "TITLE":
			chart.Title = cmp.Or(value, chart.Title)
		case "VAR":
			name, _, _ := strings.Cut(value, "|") // a label may follow
			chart.Variables = append(chart.Variables, variable(name)...)
		case "X-AXIS":
			if value != "" && expr.Key(value) != "TIME" && len(charts) > 0 && charts[len(charts)-1] == chart {
				r.leaveOut("graphs of one variable against another", chart.Title)
				charts = charts[:len(charts)-1]
			}
		default:
			chart = &draft.Chart{}
		}
	}
	for _, p := range pages {
		for _, tool := range p.tools {
			whole, _, _ := strings.Cut(tool[0], "[")
			if def := defs[expr.Key(cleanName(whole))]; len(tool) == 4 && def != nil && def.Range == nil {
				r.addSlider(cleanName(tool[0]), parseRange(tool[1], tool[2], tool[3]))
			} else if len(tool) == 2 && strings.EqualFold(tool[1], "graph") {
				charts = append(charts, &draft.Chart{Variables: variable(tool[0])})
			}
		}
	}
	for _, chart := range charts {
		if chart.Variables != nil {
			chart.Title = defaultTitle.ReplaceAllString(cmp.Or(chart.Title, chart.Variables[0]), "")
			r.out.Charts = append(r.out.Charts, *chart)
		}
	}
}

// addSlider keeps the first that a variable has.
func (r *reader) addSlider(target string, bounds *draft.Range) {
	isSame := func(c draft.Control) bool { return c.Target == target }
	if bounds != nil && !slices.ContainsFunc(r.out.Controls, isSame) {
		r.out.Controls = append(r.out.Controls, draft.Control{Target: target, Range: bounds})
	}
}
