package diagram

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/plain/links"
)

// dense has flows that each read every stock.
func dense(t *testing.T, stocks int) *Diagram {
	t.Helper()
	text := "format = 2\nname = 'x'\ntime = { start = 0, stop = 1, dt = 1 }\n"
	sum := "1"
	for i := range stocks {
		sum += fmt.Sprint(" + s", i)
	}
	for i := range stocks {
		text += fmt.Sprintf("stocks.s%d = 1\nflows.f%[1]d = { to = 's%[1]d', equation = %q }\n", i, sum)
	}
	m := build(t, parse(t, text).Plain)
	return linked(m, links.New(m.Scalars))
}

func TestTangledModelGivesWayToItsOutline(t *testing.T) {
	work := &budget{layoutWork}
	d := fitted(work, func() *Diagram { return dense(t, 14) })
	if !work.isSpent() || work.left < -layoutWork/10 {
		t.Errorf("%d of the work is left, want just under 0", work.left)
	}
	if list, _ := faults(d); len(list) > 0 || len(d.Symbols) != 28 || !strings.Contains(d.Note, "only its stocks and flows") {
		t.Errorf("%d symbols, note %q, faults %q", len(d.Symbols), d.Note, list)
	}
}

func TestTangledModelKeepsEveryConnector(t *testing.T) {
	d := Complete(dense(t, 14), nil)
	if list, _ := faults(d); len(list) > 0 || len(d.Arrows) != 14*14 {
		t.Errorf("%d arrows, faults %q", len(d.Arrows), list)
	}
}

func TestAnyBudgetGivesATidyPicture(t *testing.T) {
	m := build(t, parse(t, ownModels(t)["inventory"]).Plain)
	for work := 1; work < layoutWork; work *= 3 {
		d := fitted(&budget{work}, func() *Diagram { return linked(m, links.New(m.Scalars)) })
		if list, _ := faults(d); len(list) > 0 || len(d.Arrows) == 0 && d.Note == "" {
			t.Errorf("work %d: %d arrows, note %q, faults %q", work, len(d.Arrows), d.Note, list)
		}
	}
}

func TestWorkGrowsInStepWithAChain(t *testing.T) {
	workFor := func(stocks int) int {
		d := &Diagram{}
		var last *Symbol
		for range stocks {
			next := d.Add(Symbol{Kind: Stock, Name: "s"})
			d.Add(Symbol{Kind: Flow, Name: "f", From: last, To: next})
			last = next
		}
		work := &budget{layoutWork}
		d.shelve(work)
		if list, _ := faults(d); len(list) > 0 || work.isSpent() {
			t.Errorf("%d stocks leave %d of the work, and %d faults", stocks, work.left, len(list))
		}
		return layoutWork - work.left
	}
	if short, long := workFor(100), workFor(1000); long > 15*short {
		t.Errorf("100 stocks take %d, and 1,000 take %d", short, long)
	}
}
