package diagnose

import (
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/request"
)

func TestCellwiseEqualsTheSimulatorOnEveryFunction(t *testing.T) {
	s, _, err := request.Request{Model: "../../../cmd/lifesheet/testdata/released/2/board.toml", Edges: "dead"}.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	run, err := s.At(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	c := newCellwise(run, loop{})
	for _, v := range s.Model.Fields() {
		got, err := c.Field(v.Slot)
		if want, _ := run.Field(v.Slot); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v; the error is %v", v.Name, got, want, err)
		}
	}
}
