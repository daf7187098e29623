package curves

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// stageWeights are those of Stella's methods, whose RK2 is Heun's.
var stageWeights = map[draft.Method][]float64{
	draft.RK2: {1. / 2, 1. / 2},
	draft.RK4: {1. / 6, 2. / 6, 2. / 6, 1. / 6},
}

// withMeanFlows gives the other reading of a run's flows, or nil if a run by this method has no other.
func withMeanFlows(run *runfile.PlainRun, method draft.Method) *runfile.PlainRun {
	isFlow := func(s runfile.Series) bool { return s.Var.Kind == system.Flow }
	if run.Exact || run.MeanFlows || stageWeights[method] == nil || !slices.ContainsFunc(run.Series, isFlow) {
		return nil
	}
	other := *run
	other.MeanFlows = true
	return &other
}

// flowStages gives the slots of each flow at each stage of a step, if the file's flows are means.
func (j *Judgment) flowStages(m *plain.Model) map[int][]int {
	if !j.Run.MeanFlows || stageWeights[m.Clock.Method] == nil {
		return nil
	}
	slots := map[string]int{}
	for _, v := range m.Vars {
		slots[v.Name] = v.Slot
	}
	stages := map[int][]int{}
	for _, flow := range m.Of(system.Flow) {
		for i := range stageWeights[m.Clock.Method] {
			slot, ok := slots[fmt.Sprintf("%s (stage %d)", flow.Name, i+1)]
			if !ok { // it is the first stage, or the flow is held through the step
				slot = flow.Slot
			}
			stages[flow.Slot] = append(stages[flow.Slot], slot)
		}
	}
	return stages
}

// meanFlows gives each flow's mean over the step that a run is about to take.
func meanFlows(r *plain.Run, stages map[int][]int) map[int]float64 {
	means := map[int]float64{}
	for flow, slots := range stages {
		for i, weight := range stageWeights[r.Model.Clock.Method] {
			means[flow] += float64(weight * r.Values[slots[i]])
		}
	}
	return means
}

func withMeans(values []float64, means map[int]float64) []float64 {
	if means != nil {
		values = slices.Clone(values)
	}
	for flow, mean := range means {
		values[flow] = mean
	}
	return values
}
