package model_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/model"
)

// Set the three constants and some cells, and read the flow of B4.
func Example() {
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{
		Constants: map[string]float64{"BIRTH#": 3, "NEIGHBOR_MIN": 2, "NEIGHBOR_MAX": 3},
		Cells:     []string{"C3", "C4", "C5"},
	})
	if err != nil {
		log.Fatal(err)
	}
	start, err := m.At(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	b4 := model.Cell{Row: 1, Col: 3}
	fmt.Printf("%v has stock %g and flow %+g\n", b4, start.Stock(b4), start.Flow(b4))
	// Output: B4 has stock 0 and flow +1
}

func ExampleModel_Run() {
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{Pattern: "r-pentomino", Edges: "infinite", Generations: 4})
	if err != nil {
		log.Fatal(err)
	}
	for g, err := range m.Run(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		population, _ := g.Measure("population")
		fmt.Println(g.Time(), population)
	}
	// Output:
	// 0 5
	// 1 6
	// 2 7
	// 3 9
	// 4 8
}

// A model file can come from a path, or as here from a reader.
func ExampleNew_modelFile() {
	const heat = `
format = 1
board = { rows = 1, columns = 5, neighbors = "von-neumann" }
constants = { RATE = 0.25 }
stocks.heat = { initial = "0" }
flows.conduction = { to = "heat", equation = "RATE * (EAST(heat) + WEST(heat) - 2 * heat)" }
`
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{Model: "-", Input: strings.NewReader(heat), Cells: []string{"A3=16"}})
	if err != nil {
		log.Fatal(err)
	}
	g, err := m.At(ctx, 2)
	if err != nil {
		log.Fatal(err)
	}
	var row []float64
	for col := range 5 {
		row = append(row, g.Stock(model.Cell{Col: col}))
	}
	fmt.Println(row)
	// Output: [1 4 6 4 1]
}

func ExampleGeneration_Explain() {
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{Cells: []string{"B4", "B5"}})
	if err != nil {
		log.Fatal(err)
	}
	start, err := m.At(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	b4, _ := model.ParseCell("B4")
	why, _ := start.Explain(b4)
	fmt.Println(why)
	// Output: B4 is live and has 1 live neighbor, fewer than NEIGHBOR_MIN (2), so it dies of loneliness: its flow is -1.
}

func ExampleBuiltins() {
	for _, name := range model.Builtins()[:2] {
		m, err := model.New(context.Background(), model.Options{Model: name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(m.Name(), m.Variables())
	}
	// Output:
	// life [alive crowd change]
	// life-like [alive crowd change]
}

func ExampleModel_Constants() {
	m, err := model.New(context.Background(), model.Options{Constants: map[string]float64{"NEIGHBOR_MAX": 4}})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range m.Constants() {
		fmt.Printf("%s = %g, from %g to %g\n", c.Name, c.Value, c.Min, c.Max)
	}
	// Output:
	// BIRTH# = 3, from 0 to 8
	// NEIGHBOR_MIN = 2, from 0 to 8
	// NEIGHBOR_MAX = 4, from 0 to 8
}

// With Files, a model and a pattern can both come from memory.
func ExampleNew_fromMemory() {
	const east = `
format = 1
board = { rows = 1, columns = 6 }
stocks.car = { initial = "0" }
flows.move = { to = "car", equation = "WEST(car) - car" }
`
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{Model: "east.toml", Pattern: "cars.rle", At: "A1", Files: fstest.MapFS{
		"east.toml": {Data: []byte(east)},
		"cars.rle":  {Data: []byte("x = 3, y = 1\nobo!")},
	}})
	if err != nil {
		log.Fatal(err)
	}
	g, err := m.At(ctx, 2)
	if err != nil {
		log.Fatal(err)
	}
	for col := range 6 {
		fmt.Print(g.Stock(model.Cell{Col: col}))
	}
	// Output: 001010
}

func ExampleModel_Inspect() {
	ctx := context.Background()
	m, err := model.New(ctx, model.Options{Cells: []string{"A3", "B3", "C3"}})
	if err != nil {
		log.Fatal(err)
	}
	e, err := m.Inspect(ctx, model.Cell{Row: 1, Col: 3}, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.Cell, "has", e.Neighbors.Value, "neighbors and the flow", e.Flow.Value)
	fmt.Println(e.Next.Equation, "is", e.Next.Filled)
	// Output:
	// B4 has 3 neighbors and the flow 1
	// alive + change is 0 + 1
}

// This program's blinker has lost a cell.
func ExampleCompare() {
	const printed = "...\n###\n...\n\n.#.\n.#.\n...\n"
	verdicts, err := model.Compare(context.Background(), model.CompareOptions{Options: model.Options{Input: strings.NewReader(printed)}}, "-")
	if err != nil {
		log.Fatal(err)
	}
	v := verdicts[0]
	fmt.Println(v.Match, v.First.Time, v.First.Variable, v.First.Cells)
	// Output: false 1 alive [C2]
}

// A plain model has a clock, and no board.
func ExampleModel_Steps() {
	ctx := context.Background()
	sir, err := model.New(ctx, model.Options{Model: "sir", Constants: map[string]float64{"contacts": 5}, Every: new(20.0)})
	if err != nil {
		log.Fatal(err)
	}
	for step, err := range sir.Steps(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		infected, _ := step.Value("Infected")
		fmt.Printf("day %.0f: %.0f\n", step.Time(), infected)
	}
	// Output:
	// day 0: 10
	// day 20: 155
	// day 40: 45
	// day 60: 4
}

func ExampleModel_InspectVariable() {
	ctx := context.Background()
	sir, err := model.New(ctx, model.Options{Model: "sir"})
	if err != nil {
		log.Fatal(err)
	}
	recovery, err := sir.InspectVariable(ctx, "recovery", 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recovery.Equation, "=", recovery.Filled, "=", recovery.Value)
	fmt.Println(recovery.Address, recovery.Formula)
	// Output:
	// Infected / duration = 10 / 5 = 2
	// Model!F6 =C6/duration
}

func ExampleModel_Loops() {
	ctx := context.Background()
	bass, err := model.New(ctx, model.Options{Model: "bass"})
	if err != nil {
		log.Fatal(err)
	}
	feedback, err := bass.Loops(ctx)
	if err != nil {
		log.Fatal(err)
	}
	const step = 152
	for _, loop := range feedback.Loops {
		fmt.Printf("%s, from %s, has %.3f at time %v\n", loop.Name, loop.Variables[0], loop.Shares[step], feedback.Times[step])
	}
	// Output:
	// R1, from Adopters, has 0.535 at time 9.5
	// B1, from Potential, has -0.465 at time 9.5
}

func ExampleModel_Check() {
	ctx := context.Background()
	population, err := model.New(ctx, model.Options{Model: "population", DT: new(1.0)})
	if err != nil {
		log.Fatal(err)
	}
	findings, err := population.Check(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Level, f.Kind)
	}
	// Output:
	// advice extreme
	// advice dt
	// advice extreme
}

func ExampleModel_Scenarios() {
	ctx := context.Background()
	sir, err := model.New(ctx, model.Options{Model: "sir", Scenarios: []string{"Masks: contacts=4.5", "Drug: duration=3.5"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range sir.Scenarios() {
		end, err := s.Model.AtTime(ctx, 60)
		if err != nil {
			log.Fatal(err)
		}
		recovered, _ := end.Value("Recovered")
		fmt.Printf("%s %v: %.0f have had it\n", s.Name, s.Settings, recovered)
	}
	// Output:
	// Masks map[contacts:4.5]: 723 have had it
	// Drug map[duration:3.5]: 690 have had it
}

// Fit a constant to some observations, and go on with the fitted model.
func ExampleModel_Fit() {
	ctx := context.Background()
	files := fstest.MapFS{"counts.csv": {Data: []byte("day,Infected\n5,27\n10,70\n15,140\n20,190\n")}}
	m, err := model.New(ctx, model.Options{Model: "sir", Files: files, Data: []string{"counts.csv"}})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := m.Fit(ctx, "contacts=1:10")
	if err != nil {
		log.Fatal(err)
	}
	c := fit.Constants[0]
	fmt.Printf("%s is %.1f, from %.1f to %.1f\n", c.Name, c.Value, *c.Low, *c.High)
	// Output: contacts is 5.3, from 5.2 to 5.5
}
