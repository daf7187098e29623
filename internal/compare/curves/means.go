package curves

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// withMeanFlows gives the other reading of a run's flows, or nil if a run by this method has no other.
func withMeanFlows(run *runfile.PlainRun, method draft.Method) *runfile.PlainRun {
	isFlow := func(s runfile.Series) bool { return s.Var.Kind == system.Flow }
	if run.Exact || run.MeanFlows || method == draft.Euler || !slices.ContainsFunc(run.Series, isFlow) {
		return nil
	}
	other := *run
	other.MeanFlows = true
	return &other
}

// meanFlows gives each flow's mean over the step that a run is about to take.
func meanFlows(r *plain.Run) map[int]float64 {
	means := map[int]float64{}
	for _, flow := range r.Model.Of(system.Flow) {
		means[flow.Slot] = r.MeanOverStep(flow.Slot)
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
