package plainbook

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	mostNotes = 10 // of one topic
	// shownFile is the size of a model file that About shows. Stella's and
	// Vensim's are longer, and are not meant to be read.
	shownFile = 6000
)

// writeAbout writes the About sheet. hidden adds a sheet for a long model file.
func (b *book) writeAbout(sheet *xlsx.Sheet, hidden func(name string) *xlsx.Sheet) {
	m := b.model
	s := parts.NewAbout(sheet, b.title(), message.OneLine(fmt.Sprintf("Exported for times %s to %s %s in steps of %s, with %s.",
		expr.Format(m.Clock.Start), expr.Format(m.Clock.Time(b.last)), b.units(m.Vars[plain.Time]), brief(rounded(m.Clock.DT, 0)), m.Clock.Method.Title())))
	b.aboutNotes(s)
	b.aboutReading(s)

	s.Section("The sheets")
	if b.Scenarios != nil {
		s.SheetLink(plainlayout.Scenarios, "Other runs beside the base run, with their inputs, charts and outcomes. Each has a copy of the Model sheet, after this one.")
	}
	s.SheetLink(plainlayout.Viewer, "The charts. Pick a time and a variable, and see its equation with the values of that time.")
	if b.observed != nil {
		s.SheetLink(plainlayout.Data, "The observations beside the model's values, how well the two agree, and how to bring them closer.")
	}
	s.SheetLink(plainlayout.Diagram, "The stocks and flows as a diagram, with the values of that time.")
	s.SheetLink(plainlayout.Setup, "DT, the constants, the initial values and the graphical functions.")
	s.SheetLink(plainlayout.Model, "A row for each DT, and a column for each variable. All the other sheets read from this one.")
	s.SheetLink(plainlayout.Variables, "Each variable's value, units and equation, with links to what it reads and what reads it.")
	s.SheetLink(plainlayout.Loops, "The feedback loops, and which of them drives the model at each time.")
	s.SheetLink(plainlayout.Checks, "Faults in the units, DT and equations. As exported: "+b.report.Summary()+".")
	s.SheetLink(plainlayout.Compare, "Another program's table, checked against the model.")

	s.Section("Making it again")
	if b.AllowLarge {
		s.Command(append(slices.Clip(b.Arguments), message.AllowLarge.String()))
	} else {
		s.Command(b.Arguments)
	}
	s.Name(plainlayout.FileNameName, s.Fact("Model file", xlsx.Text(path.Base(strings.ReplaceAll(m.Draft.File, `\`, "/")))))
	s.Name(plainlayout.ExportedDTName, s.Fact("DT as exported", xlsx.Number(m.Clock.DT)))
	s.Name(plainlayout.FormatName, s.Fact("Workbook format", xlsx.Int(b.Format())))
	if b.HasData() {
		keepRows(hidden(plainlayout.Sources), plainlayout.OutsideName, b.OutsideRows())
	}
	rows := plainlayout.FileRows(m.Source)
	if len(m.Source) <= shownFile && !strings.HasPrefix(m.Source, "<") && !strings.Contains(m.Source, `\\\---///`) {
		s.Name(plainlayout.ModelFileName, s.ModelFile(rows))
		return
	}
	s.Print(xlsx.Page{Scale: parts.AboutScale})
	keepRows(hidden(plainlayout.File), plainlayout.ModelFileName, rows)
}

func keepRows(s *xlsx.Sheet, name string, rows []string) {
	s.Put(xlsx.Region{Range: at(1, 1).Span(len(rows), 1), Style: theme.Code, Value: func(row, _ int) xlsx.Value { return xlsx.Text(rows[row]) }})
	s.Name(name, at(1, 1).Span(len(rows), 1))
}

func (b *book) aboutReading(s *parts.About) {
	m := b.model
	s.Section("How to read it")
	if m.About != "" {
		s.Paragraph("The model", clip(m.About, 2000))
	}
	step := "Each row works out its flows from its stocks. Then every stock moves at once: next stock = stock + DT * (inflows - outflows)."
	if m.Clock.Method != draft.Euler {
		step = "Each row works out its flows from its stocks, and again at trial points within the step, in the stages at the right of the Model sheet. " +
			"Then every stock moves by DT times their weighted mean, so the flows of one row alone do not give the next."
	}
	s.Paragraph("One step", step)
	if len(b.Columns) > b.Own+1 {
		s.Paragraph("Workings", "The gray columns of the Model sheet hold what the model's functions need, such as the stocks inside a smooth or a delay, "+
			"and the parts of any formula that is too long to read.")
	}
	if m.Draft.ByName {
		s.Paragraph("Names", "On the Model sheet, a variable's name stands for its value in the same row. A stock reads the row above, which only an address can do.")
	}
	if m.Seed != system.None {
		s.Paragraph("Chance", "RAND() would change at every edit. Here the draws follow from SEED and the step, and so stay put when anything else is edited.")
	}
	if b.Scenarios != nil {
		total := "adds up each row's value times DT"
		if m.Clock.Method != draft.Euler {
			total = "is the area under the line"
		}
		s.Paragraph("Outcomes", "On Scenarios, the time of a peak is the first at which the run comes within a billionth of it, and a total "+total+".")
	}
	s.Editing()
}

// aboutNotes gives the warnings, and then the notes by their topics.
func (b *book) aboutNotes(s *parts.About) {
	if len(b.warnings())+len(b.model.Notes) == 0 {
		return
	}
	s.Section("Before you rely on it")
	for _, warning := range b.warnings() {
		s.Paragraph("Warning", message.Capitalize(sentence(warning)))
	}
	for topic := message.MayDiffer; topic <= message.LeftOut; topic++ {
		notes := slices.DeleteFunc(slices.Clone(b.model.Notes), func(note message.Text) bool { return note.Topic != topic })
		label := topicLabels[topic]
		for _, note := range notes[:min(len(notes), mostNotes)] {
			s.Paragraph(label, clip(message.Capitalize(strings.TrimSuffix(note.String(), "."))+".", 1000))
			label = ""
		}
		if more := len(notes) - mostNotes; more > 0 {
			s.Paragraph("", "The export gave "+message.Count(more, "more note")+" like these.")
		}
	}
}

var topicLabels = map[message.Topic]string{message.MayDiffer: "May differ", message.Chosen: "Values used", message.LeftOut: "Left out"}
