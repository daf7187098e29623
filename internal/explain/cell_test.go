package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
)

func inspectB2(t *testing.T, text string) string {
	t.Helper()
	m, err := toml.ParseBoard("m", "format = 2\nstocks.x = 'ROW * 10 + COLUMN'\n"+text)
	if err != nil {
		t.Fatal(err)
	}
	r, err := (&sim.Setup{Model: m, Size: m.Size, Generations: 1}).Begin()
	if err != nil {
		t.Fatal(err)
	}
	e, err := explain.Cell(r, grid.Cell{Row: 1, Col: 1})
	var out strings.Builder
	if err != nil || e.WriteText(&out, message.Option.String) != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestTheNeighborhoodHasEveryCellThatIsRead(t *testing.T) {
	for equation, want := range map[string]string{
		"WEST(x) + EAST(x)":    "in x: 1 2 3 B 21 [22] 23 where",
		"NORTH(EAST(x) * 2)":   "in x: 1 2 3 A 12 13 B [22] 23 C where",
		"WEST(x, 2) + EAST(x)": "in x: edge 1 2 3 4 B 0 21 [22] 23 where",
	} {
		if got := inspectB2(t, fmt.Sprintf("auxiliaries.a = %q", equation)); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", equation, got, want)
		}
	}
}

func TestAStateIsShownByNameAndByValue(t *testing.T) {
	got := inspectB2(t, "stocks.s = { initial = 'up', states = { 'far down' = -1, up = 1 } }\nauxiliaries.a = 's - Far_Down'")
	if want := "a = s - far_down = 1 - (-1) = 2 "; !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestTheLastSentenceNamesOrCountsEveryFlow(t *testing.T) {
	var flows string
	for i := range 10 {
		flows += fmt.Sprintf("flows.f%d = { to = 'x', equation = %[1]d }\n", i)
	}
	if got, want := inspectB2(t, flows), "f6 is 6, f7 is 7; the equations show 2 more."; !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
