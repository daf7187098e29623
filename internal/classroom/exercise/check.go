package exercise

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// A row's checksum is its weighted sum modulo a prime. With these weights it
// changes when one or two cells are off by up to 9 (so for every swap), when
// three are off by up to 2, and when any number of them are off by 1.
const modulus = 9973

var weights = [Side]int{1230, 9210, 8906, 6356, 6718, 5345, 7649, 3158, 6543, 2942}

func checksum(row []float64) int {
	sum := 0
	for i, v := range row {
		sum += int(v) * weights[i]
	}
	return (sum%modulus + modulus) % modulus
}

// What a row's check shows once the row is begun.
const (
	rightMark      = "✓"
	wrongMark      = "✗"
	unfinishedMark = "…"
)

func checkColumn(f Field) xlsx.Range { return f.At.Add(0, Side).Span(Side, 1) }

// putChecks adds a check at the end of each row. The product with the weights
// turns TRUE into 1, and a text or an error into a wrong row.
func putChecks(sheet *xlsx.Sheet, f Field, answer Grid, shown string) {
	checks := checkColumn(f)
	for row := range Side {
		terms := make([]string, Side)
		for i, w := range weights {
			terms[i] = f.At.Add(row, i).String() + "*" + strconv.Itoa(w)
		}
		formula := fmt.Sprintf(`IF(COUNTA(%[1]s)=0,"",IF(COUNTA(%[1]s)<COLUMNS(%[1]s),"%[2]s",IFERROR(IF(MOD(%[3]s,%[4]d)=%[5]d,"%[6]s","%[7]s"),"%[7]s")))`,
			f.At.Add(row, 0).Span(1, Side), unfinishedMark, strings.Join(terms, "+"), modulus,
			checksum(answer[row*Side:][:Side]), rightMark, wrongMark)
		sheet.Formula(checks.At.Add(row, 0), xlsx.Style{Bold: true, Color: palette.Muted, Align: "center"}, formula, xlsx.Text(shown))
	}
	sheet.Highlight(checks,
		xlsx.Highlight{When: checks.At.String() + "=" + xlsx.Quote(rightMark), Color: palette.Green},
		xlsx.Highlight{When: checks.At.String() + "=" + xlsx.Quote(wrongMark), Color: palette.Red, Fill: palette.PaleRed})
}
