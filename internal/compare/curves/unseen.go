package curves

import (
	"context"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Unseen gives a variable that changes in the model, if the file's agreement says
// nothing of that. It gives nil if the file shows a change that follows from a
// stock or, where no stock changes, any change. Only the variables in among count.
func (j *Judgment) Unseen(ctx context.Context, among []*system.Var) (unseen *system.Var) {
	start, err := j.Model.Begin()
	if err != nil {
		return nil
	}
	hasChanged := func(v *system.Var, x float64) bool {
		return math.Abs(x-start.Values[v.Slot]) > 1e-9*math.Abs(x)
	}
	coarse, _ := j.Coarse()
	var shown []int
	for _, c := range j.Columns {
		for row, want := range c.Want {
			if !math.IsNaN(c.Values[row].X) && hasChanged(c.Var, want) && !slices.Contains(coarse, c.Var.Name) {
				shown = append(shown, c.Var.Slot)
				break
			}
		}
	}
	follows := j.Model.FollowingStocks()
	if slices.ContainsFunc(shown, func(slot int) bool { return follows[slot] }) {
		return nil
	}
	// The model may fail after the file's last time, which is no fault of the file.
	_ = j.Model.Each(ctx, func(r *plain.Run) error {
		for _, v := range among {
			if hasChanged(v, r.Values[v.Slot]) && (len(shown) == 0 || v.Kind == system.Stock) {
				unseen = v
				return errEnough
			}
		}
		return nil
	})
	return unseen
}
