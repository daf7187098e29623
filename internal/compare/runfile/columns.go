package runfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// column is what one heading stands for: a cell of a variable, or a setting.
type column struct {
	run      string
	variable *system.Var // nil for a setting
	cell     grid.Cell
	setting  setting
}

// columns is the meaning of all the headings of a table.
type columns struct {
	byHeading map[string]column
	size      grid.Size
	notes     []string
}

// The words that people use for a stock, a flow and a count of neighbors.
var (
	stockWords = strings.Fields("CELL CELLS STOCK STATE BOARD GRID WORLD LIFE ALIVE LIVING VALUE")
	flowWords  = strings.Fields("FLOW FLOWS NET_FLOW NETFLOW BIFLOW BI_FLOW BI-FLOW CHANGE CHANGE_IN NET_CHANGE CHANGING DELTA D F")
	countWords = strings.Fields("NEIGHBORS NEIGHBOR NEIGHBOR_COUNT LIVE_NEIGHBORS NEIGHBORS_OF COUNT CROWD N")
)

// variableNamed finds the field that a file's name for it means. Of two names
// for one field, that with the lower rank is the likelier.
func (r Reader) variableNamed(key string) (v *system.Var, rank int) {
	if key == "" {
		return r.main(), 1
	}
	var flows, counts []*system.Var
	for _, v := range r.Model.Fields() {
		switch {
		case expr.Key(american(v.ID)) == key:
			return v, 0
		case v.Kind == system.Flow:
			flows = append(flows, v)
		case v.Kind == system.Auxiliary && v.Eq.Op == expr.Call && v.Eq.Name == automaton.Neighbors:
			counts = append(counts, v)
		}
	}
	switch {
	case slices.Contains(stockWords, key):
		return r.main(), 2 + slices.Index(stockWords, key)
	case slices.Contains(flowWords, key) && len(flows) == 1:
		return flows[0], 2 + slices.Index(flowWords, key)
	case slices.Contains(countWords, key) && len(counts) == 1:
		return counts[0], 2 + slices.Index(countWords, key)
	}
	return nil, 0
}

// bind works out what headings stand for.
func (r Reader) bind(file string, headings []string) (*columns, error) {
	c := &columns{byHeading: make(map[string]column, len(headings))}
	var names []cellName
	var texts []string
	inputs := r.Model.Of(system.Constant)
	seen := map[string]bool{"": true}
	for _, heading := range headings {
		if seen[heading] {
			continue
		}
		seen[heading] = true
		n, isCell := parseCellName(heading)
		if isCell && !slices.ContainsFunc(inputs, func(v *system.Var) bool { return strings.EqualFold(v.Name, heading) }) {
			names, texts = append(names, n), append(texts, heading)
			continue
		}
		name, run := timetable.SplitLabel(heading)
		if s, ok := settingOf(r.Model, name); ok {
			c.byHeading[heading] = column{run: run, setting: s}
		}
	}
	resolveNumbering(names)
	variables := r.chooseVariables(names, c)
	var cells []grid.Cell
	for _, n := range names {
		if variables[n.variable] != nil {
			cells = append(cells, n.cell)
		}
	}
	if len(cells) == 0 {
		return nil, errNoRun
	}
	c.size = extent(cells)
	if err := c.size.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var offBoard []string
	runOf, severalRuns := make(map[[2]int]string, len(names)), false
	for i, n := range names {
		switch v := variables[n.variable]; {
		case v == nil:
		case !c.size.Contains(n.cell):
			offBoard = append(offBoard, texts[i])
		default:
			key := [2]int{v.Slot, c.size.Index(n.cell)}
			run, twice := runOf[key]
			runOf[key], severalRuns = n.run, severalRuns || twice && run != n.run
			c.byHeading[texts[i]] = column{run: n.run, variable: v, cell: n.cell}
		}
	}
	if len(offBoard) > 0 {
		c.notes = append(c.notes, "Taken for other variables than cells of the board: "+message.Some(offBoard, 5)+".")
	}
	if !severalRuns { // then the numbers only count the columns
		for heading, col := range c.byHeading {
			col.run = ""
			c.byHeading[heading] = col
		}
	}
	return c, nil
}

// chooseVariables gives each field at most one of the file's names. If none
// is a stock, an array that the model does not know is taken for the board.
func (r Reader) chooseVariables(names []cellName, c *columns) map[string]*system.Var {
	counts, most := map[string]int{}, 0
	var keys []string
	for _, n := range names {
		if counts[n.variable]++; counts[n.variable] == 1 {
			keys = append(keys, n.variable)
		}
		most = max(most, counts[n.variable])
	}
	type claim struct {
		key  string
		rank int
	}
	claims := map[*system.Var]claim{}
	var others []string
	for _, key := range keys[:min(len(keys), 1000)] {
		v, rank := r.variableNamed(key)
		if key == "" && 2*counts[key] < most { // a CO2 beside an array
			rank = 100
		}
		if old, taken := claims[v]; v == nil {
			others = append(others, key)
		} else if !taken || rank < old.rank {
			claims[v] = claim{key, rank}
		}
	}
	hasBoard := slices.ContainsFunc(slices.Collect(maps.Keys(claims)), func(v *system.Var) bool {
		return (v.Kind == system.Stock || v == r.Variable) && claims[v].rank < 100
	})
	if i := slices.IndexFunc(others, func(key string) bool { return counts[key] == most }); !hasBoard && i >= 0 {
		claims[r.main()] = claim{key: others[i]}
		c.notes = append(c.notes, fmt.Sprintf("The file's %s is taken for %s.", strings.ToLower(others[i]), r.main().Name))
		others = slices.Delete(others, i, i+1)
	}
	if others = slices.DeleteFunc(others, func(key string) bool { return 2*counts[key] < most }); len(others) > 0 {
		c.notes = append(c.notes, "Not in the model, and so not compared: "+strings.ToLower(message.Some(others, 5))+".")
	}
	variables := map[string]*system.Var{}
	for v, claim := range claims {
		variables[claim.key] = v
	}
	return variables
}

// extent gives the board that some cells span. Names such as CO2 or X1 are
// left out if empty rows or columns separate them from the rest, and they are
// either few or a whole alphabet away.
func extent(cells []grid.Cell) grid.Size {
	rows, cols := map[int]bool{}, map[int]bool{}
	var all, core grid.Size
	for _, c := range cells {
		rows[c.Row], cols[c.Col] = true, true
		all = grid.Size{Rows: max(all.Rows, c.Row+1), Cols: max(all.Cols, c.Col+1)}
	}
	for rows[core.Rows] {
		core.Rows++
	}
	for cols[core.Cols] {
		core.Cols++
	}
	var inside, near int
	var kept grid.Size
	for _, c := range cells {
		if core.Contains(c) {
			inside++
			kept = grid.Size{Rows: max(kept.Rows, c.Row+1), Cols: max(kept.Cols, c.Col+1)}
		} else if c.Row < core.Rows+26 {
			near++
		}
	}
	few := 8*near <= inside && 2*near <= min(kept.Rows, kept.Cols)
	if inside >= 4 && few {
		return kept
	}
	return all
}
