package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// counted leaves out the extra copies, so that each student counts once.
func counted(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.has(extraCopy) })
}

// Summary counts the results by status, as in "28 ok, 1 review, 2 missing".
func Summary(results []Result) string {
	count := map[Status]int{}
	for _, r := range counted(results) {
		count[r.Status]++
	}
	var parts []string
	for _, status := range []Status{OK, Blank, Review, Circular, Missing, Unreadable, Oversized, Unrecognized} {
		if count[status] > 0 {
			parts = append(parts, fmt.Sprint(count[status], " ", status))
		}
	}
	if extra := len(results) - len(counted(results)); extra > 0 {
		parts = append(parts, message.Count(extra, "extra hand-in")+" not counted")
	}
	return strings.Join(parts, ", ")
}

// Mean gives the mean of a mark, such as [Marks.Score], over the results that
// have marks. It reports false if none has.
func Mean(results []Result, mark func(Marks) int) (float64, bool) {
	var all share
	for _, r := range counted(results) {
		if r.Marks != nil {
			all.add(float64(mark(*r.Marks)))
		}
	}
	return all.mean(), all.cells > 0
}

// Mistake is a finding, and the number of hand-ins that have it.
type Mistake struct {
	Name, Meaning string
	HandIns       int
}

// Tally lists the findings of a class, the commonest first.
func Tally(results []Result) (mistakes []Mistake) {
	results = counted(results)
	for name, meaning := range meanings {
		m := Mistake{Name: name, Meaning: meaning}
		for _, r := range results {
			if r.has(name) {
				m.HandIns++
			}
		}
		if m.HandIns > 0 {
			mistakes = append(mistakes, m)
		}
	}
	slices.SortFunc(mistakes, func(a, b Mistake) int { return cmp.Or(b.HandIns-a.HandIns, cmp.Compare(a.Name, b.Name)) })
	return mistakes
}

// putClass adds the sheet on which the workbook opens. The marks keep a sheet
// to themselves, with their headers in row 1, so that a gradebook can import it.
func putClass(book *xlsx.Book, results []Result) {
	sheet := book.Sheet("Class", 12)
	sheet.Open()
	sheet.Width(1, 50)
	sheet.Width(3, 24)
	at := xlsx.Ref{Row: 1, Col: 1}
	sheet.Height(at.Row, 27)
	sheet.Text(at, theme.Title, "One step of Life: the class's marks")
	sheet.Text(at.Add(1, 0), theme.Subtitle, "Hand-ins: "+Summary(results)+".")
	sheet.Text(at.Add(2, 0), theme.Link, "Each student's marks")
	sheet.Link(at.Add(2, 0), "Marks!A1")

	label, mean := theme.Entry, theme.Entry
	label.Align, mean.Format = "left", "0.0"
	header := func(names ...string) {
		for col, name := range names {
			style := theme.Header
			if col != 1 {
				style.Align = "left"
			}
			sheet.Text(at.Add(0, col), style, name)
		}
	}
	at = at.Add(4, 0)
	header("Mark, out of 100", "Mean")
	for i, name := range [...]string{"Score", "Neighbor counts", "Births", "Deaths", "Stocks at time 1"} {
		at, label.Bold, mean.Bold = at.Add(1, 0), i == 0, i == 0
		sheet.Text(at, label, name)
		value := xlsx.Text("")
		if x, ok := Mean(results, func(m Marks) int { return m.all()[i] }); ok {
			value = xlsx.Number(x)
		}
		marks := xlsx.Ref{Row: 2, Col: firstMark + i}.Span(len(results), 1).Abs()
		average := fmt.Sprintf("AVERAGE(Marks!%s)", marks)
		if len(counted(results)) < len(results) {
			findings := xlsx.Ref{Row: 2, Col: findingsColumn}.Span(len(results), 1).Abs()
			average = fmt.Sprintf(`(SUM(Marks!%[1]s)-SUMIF(Marks!%[2]s,"*%[3]s*",Marks!%[1]s))/`+
				`(COUNT(Marks!%[1]s)-COUNTIFS(Marks!%[2]s,"*%[3]s*",Marks!%[1]s,">=0"))`, marks, findings, extraCopy)
		}
		sheet.Formula(at.Add(0, 1), mean, fmt.Sprintf(`IF(COUNT(Marks!%s)=0,"",%s)`, marks, average), value)
	}
	sheet.Text(at.Add(1, 0), theme.Note, "The means count each student with a score once, and follow any mark that you change.")

	at = at.Add(3, 0)
	header("Mistake", "Hand-ins", "Finding")
	mistakes := Tally(results)
	for i, m := range mistakes {
		sheet.Text(at.Add(1+i, 0), label, m.Meaning)
		sheet.Set(at.Add(1+i, 1), theme.Entry, xlsx.Int(m.HandIns))
		sheet.Text(at.Add(1+i, 2), label, m.Name)
	}
	if mistakes == nil {
		sheet.Text(at.Add(1, 0), theme.Body, "None was named.")
	}
	sheet.Print(xlsx.Page{OnePage: true})
}
