package parts

import (
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// Size is how a workbook grows with its steps, which count from 0.
type Size struct {
	Last       int // the last step that is asked for
	LastByRows int // the last that Excel has rows for
	// Fixed counts the formulas that do not depend on the steps. Each and Bytes
	// are what one step adds: formulas, and XML on the Model sheet.
	Fixed, Each, Bytes int64
}

// LastByCount gives the last step that keeps the workbook quick to open.
func (s Size) LastByCount() int { return int((limit.Formulas-s.Fixed)/s.Each) - 1 }

// Check refuses a workbook that is too large. advise says how to ask for one
// that ends at some step, which may be below 0.
func (s Size) Check(allowLarge bool, advise func(last int, needsAllowLarge bool) message.Text) error {
	byBytes := int(xlsx.MaxSheetBytes/s.Bytes) - 1
	byCount := s.LastByCount()
	most := min(s.LastByRows, byBytes)
	switch {
	case s.Last > s.LastByRows:
		return message.Errorf("the workbook would pass Excel's %s rows; %s", message.Number(xlsx.MaxRows), advise(most, byCount < most && !allowLarge))
	case s.Last > byBytes:
		return message.Errorf("the Model sheet would pass 4 GB of XML, which spreadsheets may not open; %s", advise(most, !allowLarge))
	case s.Last > byCount && !allowLarge:
		return message.Errorf("the workbook would have about %s formulas, and past %s it is slow to open; use %s to write it anyway, or else %s",
			message.Number(s.Fixed+s.Each*int64(s.Last+1)), message.Number(limit.Formulas), message.AllowLarge, advise(byCount, false))
	}
	return nil
}
