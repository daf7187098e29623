// Package builtin holds the model files that come with lifesheet. Nothing
// else knows what is in them.
package builtin

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/rule"
)

//go:embed *.toml
var files embed.FS

// The models whose constants or tables hold a rule.
const (
	Life        = "life"
	LifeLike    = "life-like"
	Generations = "generations"
)

// Names lists the board models in the order of the lessons.
func Names() []string {
	return []string{Life, LifeLike, Generations, "forest-fire", "percolation", "ising"}
}

// PlainNames lists the plain models, the simplest first.
func PlainNames() []string {
	return []string{"population", "sir", "bass", "predator-prey", "inventory"}
}

// The rules of the two rule models when they are asked for by name.
var sampleRules = map[string]string{LifeLike: "B36/S23", Generations: "B2/S345/C4"}

// Text gives the file of a built-in model of either kind.
func Text(name string) (text string, ok bool) {
	name = strings.ToLower(name)
	if !slices.Contains(slices.Concat(Names(), PlainNames()), name) {
		return "", false
	}
	if sample := sampleRules[name]; sample != "" {
		r, err := rule.Parse(sample)
		return ForRule(r), err == nil
	}
	data, err := files.ReadFile(name + ".toml")
	return string(data), err == nil
}

// ForRule gives the model file of a rule, with the rule in its tables.
func ForRule(r rule.Rule) string {
	type fading struct {
		Value int
		Color string
	}
	name, neighbors, counts := LifeLike, "moore", 9
	if r.States > 2 {
		name = Generations
	}
	if r.VonNeumann {
		neighbors, counts = "von-neumann", 5
	}
	row := func(on [9]bool) string {
		return strings.NewReplacer("true", "1", "false", "0", " ", ", ").Replace(fmt.Sprint(on[:counts]))
	}
	var fades []fading
	for value := 2; value < r.States; value++ {
		fades = append(fades, fading{value, automaton.Blend([]string{"4F8FC0", "C9E0F2"}, float64(value-2)/float64(max(r.States-3, 1)))})
	}
	var text strings.Builder
	err := template.Must(template.ParseFS(files, name+".toml")).Execute(&text, struct {
		Rule, Neighbors, Birth, Survival string
		States                           int
		Fading                           []fading
	}{r.String(), neighbors, row(r.Birth), row(r.Survival), r.States, fades})
	if err != nil {
		panic(err) // the templates are ours, and tested
	}
	return text.String()
}
