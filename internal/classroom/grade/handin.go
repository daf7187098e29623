package grade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/recalc"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// A handIn is a file on its way to a result.
type handIn struct {
	Result
	// recognized is set for a worksheet of this assignment.
	recognized bool
	// otherFormat holds a workbook that only LibreOffice can open, and pending a
	// worksheet that only LibreOffice can recalculate.
	otherFormat []byte
	pending     *attempt
}

// open takes a file as far as it can go without LibreOffice.
func (g *grader) open(s source) *handIn {
	h := &handIn{Result: Result{File: s.name}}
	data, err := s.read()
	if err == nil {
		var book *recalc.Book
		if book, err = recalc.Load(data); err == nil {
			g.examine(h, book)
			return h
		}
	}
	// Take off the file's name, which has a column of its own.
	reason := strings.Replace(cmp.Or(errors.Unwrap(err), err).Error(), "this file: is", "it is", 1)
	if wrong, ok := errors.AsType[input.KindError](err); ok {
		reason = strings.TrimSuffix("it is "+wrong.Kind+"; "+wrong.Advice, "; ") // never CSV, which would lose the formulas
	}
	switch _, oversized := errors.AsType[limit.Error](err); {
	case errors.Is(err, fs.ErrNotExist):
		h.refuse(Missing, "There is no such file.")
	case oversized:
		h.refuse(Oversized, "Past a limit, and not read (%s).", reason)
	case g.Office == nil && otherSpreadsheet(data):
		h.refuse(Review, "Not marked: an .ods or .xls file needs LibreOffice. Save it as .xlsx, and grade again.")
	default:
		h.refuse(Unreadable, "Not read: %s.", reason)
		if otherSpreadsheet(data) {
			h.otherFormat = data
		}
	}
	return h
}

// otherSpreadsheet recognizes an .ods or an .xls file.
func otherSpreadsheet(data []byte) bool {
	return len(data) <= limit.HandInBytes &&
		(bytes.Contains(data[:min(len(data), 128)], []byte("opendocument.spreadsheet")) ||
			bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) && bytes.Contains(data, []byte("W\x00o\x00r\x00k\x00b\x00o\x00o\x00k\x00")))
}

// convert has LibreOffice open the hand-ins that are in other formats.
func (g *grader) convert(ctx context.Context, all []*handIn) error {
	waiting := g.waitingFor("opening", all, func(h *handIn) bool { return h.otherFormat != nil })
	if len(waiting) == 0 {
		return nil
	}
	groups := make([][][]byte, len(waiting))
	for i, h := range waiting {
		groups[i] = [][]byte{h.otherFormat}
	}
	saved, err := g.Office.Resave(ctx, ".ods", groups) // LibreOffice goes by the content
	for i, group := range saved {
		if book, err := recalc.Load(group[0]); err == nil {
			waiting[i].Result = Result{File: waiting[i].File}
			g.examine(waiting[i], book)
		}
	}
	return err
}

func findStamps(book *recalc.Book) (stamps []exercise.Stamp, places []recalc.Addr) {
	for at, text := range book.Texts() {
		if stamp, ok := exercise.ParseStamp(text); ok {
			stamps, places = append(stamps, stamp), append(places, at)
		}
	}
	return stamps, places
}

// IsWorksheet reports whether a file is a workbook with the code or the named grids of some assignment's worksheet.
func IsWorksheet(store files.Store, path string) bool {
	data, _ := source{open: func() (io.ReadCloser, error) { return store.Open(path) }}.read() // unreadable, it is no worksheet
	book, err := recalc.Load(data)
	if err != nil {
		return false
	}
	if stamps, _ := findStamps(book); stamps != nil {
		return true
	}
	sheet, fault := locate(book, nil)
	return fault == nil && !sheet.guessed
}

// examine finds whose worksheet a workbook is and where its grids are, and marks it.
func (g *grader) examine(h *handIn, book *recalc.Book) {
	stamps, places := findStamps(book)
	sheet, fault := locate(book, places)
	if stamps == nil && fault == nil {
		h.Student = g.owner(sheet.board())
	} else if stamps != nil {
		h.Student = g.student(func(s *exercise.Student) bool { return s.Code == stamps[0].Student })
	}
	switch {
	case stamps != nil && stamps[0].Assignment != g.Code:
		h.refuse(Unrecognized, "This worksheet belongs to another assignment: its code starts with %s, not %s.", stamps[0].Assignment, g.Code)
		return
	case h.Student == nil && stamps != nil:
		h.refuse(Unrecognized, "This worksheet was made for a student who is not in %s.", exercise.RecordName)
		return
	case h.Student == nil:
		h.refuse(Unrecognized, "This workbook has neither the code nor the board of a worksheet of this assignment.")
		return
	}
	h.recognized = true
	switch {
	case slices.ContainsFunc(stamps, func(s exercise.Stamp) bool { return s.Key }):
		h.Status = Review
		h.note(answerKey, "This workbook holds an answer key, not only a student's worksheet.")
	case slices.ContainsFunc(stamps, func(s exercise.Stamp) bool { return s != stamps[0] }):
		h.refuse(Review, "This workbook holds more than one student's worksheet.")
	case fault != nil:
		h.refuse(Review, "The grids cannot be found: %v.", fault)
	case sheet.guessed && g.owner(sheet.board()) != h.Student:
		h.refuse(Review, "The grids cannot be found: their names are gone, and the given board is not where it was.")
	case sheet.blank() && len(stamps) > 1:
		h.refuse(Review, "The grids are empty, but the workbook has a copy of the worksheet that may hold the work.")
	case sheet.blank():
		h.Status, h.Marks = Blank, &Marks{}
		h.note("", "All three grids are empty.")
	default:
		g.noteChanges(h, sheet)
		g.calculate(h, sheet)
	}
}

// owner finds the student who was given a board.
func (g *grader) owner(b exercise.Board) *exercise.Student {
	return g.student(func(s *exercise.Student) bool { return s.Board == b })
}

func (g *grader) noteChanges(h *handIn, w *worksheet) {
	var changes []string
	board := w.board()
	if n := differences(exercise.Grid(board), exercise.Grid(h.Student.Board)); n > 0 {
		changes = append(changes, message.Count(n, "cell")+" of the board")
	}
	if w.changedRing() != nil {
		changes = append(changes, "the ring around the board")
	}
	for i, at := range w.constants {
		if number(w.book.Saved(at)) != float64(g.Constants[i]) {
			changes = append(changes, exercise.ConstantLabels[i])
		}
	}
	if changes != nil {
		h.note(changedGiven, "Not as given: %s. The marks are for the board and constants that were given.", strings.Join(changes, ", "))
	}
	if other := g.owner(board); other != nil && other != h.Student {
		h.notePrivately(duplicate, "The board is the one given to %s.", other.ID)
	}
}
