package vensim

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func markedSketch() string {
	return file("a = 1\nb = a\nc = b - a\nd = c") + `\\\---/// Sketch information
V300
*View
10,1,a,100,100,40,11,8,3,0,0,0,0,0,0
10,2,b,200,100,40,11,8,3,0,0,0,0,0,0
10,3,c,200,200,40,11,8,3,0,0,0,0,0,0
10,4,d,300,200,40,11,8,3,0,0,0,0,0,0
1,5,1,2,0,0,43,0,2,65,0,-1--1--1,,1|(0,0)|
1,6,1,3,0,0,45,0,2,192,0,-1--1--1,,1|(0,0)|
1,7,2,3,0,0,115,0,2,64,0,-1--1--1,,1|(0,0)|
1,8,3,4,0,0,63,0,2,1,0,-1--1--1,,1|(0,0)|
12,9,0,150,140,15,15,4,135,0,0,-1,0,0,0
R1
12,10,0,250,140,15,15,5,3,0,0,-1,0,0,0
12,11,0,250,160,15,15,5,135,1,0,-1,0,0,0
B9
12,12,0,250,180,15,15,8,135,0,0,-1,0,0,0
A remark
///---\\\
`
}

func TestSignsAndLoopMarkersAreKept(t *testing.T) {
	d, err := Read("m.mdl", markedSketch(), nil)
	if err != nil {
		t.Fatal(err)
	}
	arrows := []draft.Arrow{
		{From: 0, To: 1, Sign: draft.Positive, Delayed: true},
		{From: 0, To: 2, Sign: draft.Negative},
		{From: 1, To: 2, Sign: draft.Positive},
		{From: 2, To: 3, Delayed: true},
	}
	if diff := cmp.Diff(arrows, d.Views[0].Arrows); diff != "" {
		t.Error(diff)
	}
	markers := []draft.Marker{
		{Name: "R1", At: draft.Point{X: 150, Y: 140}, Turn: draft.Clockwise},
		{At: draft.Point{X: 250, Y: 140}, Turn: draft.Counterclockwise},
	}
	if diff := cmp.Diff(markers, d.Views[0].Markers); diff != "" {
		t.Error(diff)
	}
}
