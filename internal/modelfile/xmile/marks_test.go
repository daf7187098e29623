package xmile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// The writer must rename "pulse", which is the name of a function.
const markedTank = `<xmile><sim_specs><start>0</start><stop>4</stop></sim_specs><model><variables>
	<stock name="water"><eqn>8</eqn><outflow>drain</outflow></stock>
	<flow name="drain"><eqn>water / pulse</eqn></flow>
	<aux name="pulse"><eqn>4</eqn></aux>
	</variables><views><view>
	<stock name="water" x="100" y="100"/>
	<flow name="drain" x="200" y="100"><pts><pt x="122" y="100"/><pt x="280" y="100"/></pts></flow>
	<aux name="pulse" x="260" y="200"/>
	<connector polarity="-" delay_mark="true" angle="290"><from>water</from><to>drain</to></connector>
	<connector polarity="none" delay_mark="false"><from>pulse</from><to>drain</to></connector>
	<text_box x="140" y="110" width="20" height="20">B7</text_box>
	<text_box x="140" y="10" width="20" height="20">Bath</text_box>
	</view></views></model></xmile>`

func marksOf(m *plain.Model) (marks []string) {
	for _, view := range m.Draft.Views {
		for _, a := range view.Arrows {
			marks = append(marks, fmt.Sprintf("%s %s %v", view.Items[a.From].Name, a.Sign, a.Delayed))
		}
		for _, marker := range view.Markers {
			marks = append(marks, marker.Name+string(marker.Turn))
		}
	}
	slices.Sort(marks)
	return marks
}

func TestOnlyTheAuthorsMarksAreReadBack(t *testing.T) {
	f := diagram.Feedback{
		Links: []diagram.Link{{From: "water", To: "drain", Positive: true}, {From: "pulse", To: "drain", Negative: true}},
		Loops: []diagram.Loop{{Name: "B1", Path: []string{"water", "drain"}}},
	}
	unmarked := strings.NewReplacer(`polarity="-" delay_mark="true"`, "", "B7", "").Replace(markedTank)
	for text, want := range map[string][]string{
		markedTank: {"B7", "pulse  false", "water - true"},
		unmarked:   {"pulse  false", "water  false"},
	} {
		for trip := range 3 {
			var out strings.Builder
			if err := Write(&out, must(open(text)), f); err != nil {
				t.Fatal(err)
			}
			text = out.String()
			if strings.Count(text, "polarity=") != 2 || strings.Count(text, "</text_box>") != 1 {
				t.Errorf("trip %d: want two signs and one marker in\n%s", trip, text)
			}
			if diff := cmp.Diff(want, marksOf(must(open(text)))); diff != "" {
				t.Errorf("trip %d: %s", trip, diff)
			}
		}
	}
}
