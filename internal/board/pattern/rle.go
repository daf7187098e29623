package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// States above 1 are written A to X, then pA to pX and so on up to yO.
const letterStates = 24

var (
	rleHeaderLine = regexp.MustCompile(`(?im)^[\t\p{Zs}]*x\s*=`)
	rleHeader     = regexp.MustCompile(`(?i)^x ?= ?(\d{1,18})[ ,;]*y ?= ?(\d{1,18})\b[ ,;]*(?:rule ?= ?(.*?))??[,;]*( [^ ]*[$!].*)?$`)
	rlePosition   = regexp.MustCompile(`(?i)\bPos\s*=\s*(?:([-+]?\d+)\s*,\s*([-+]?\d+))?`)
	rleGeneration = regexp.MustCompile(`(?i)\bGen\s*=\s*(\S*)`)
)

func (b *builder) readRLE(text string) error {
	// Whatever comes before a header is a title, as in text copied from a forum.
	awaitHeader := rleHeaderLine.MatchString(text[:min(len(text), 1<<19)])
	body := rleBody{builder: b}
	for line := range b.lines(text) {
		switch {
		case strings.HasPrefix(line, "#"):
			if err := b.rleComment(line); err != nil {
				return b.atLine(err)
			}
			continue
		case awaitHeader && !rleHeaderLine.MatchString(line):
			continue
		case awaitHeader:
			m := rleHeader.FindStringSubmatch(message.OneLine(line))
			if m == nil {
				return b.atLine(errors.New(`the RLE header is not of the form "x = 3, y = 3, rule = B3/S23"`))
			}
			b.box.Cols, _ = strconv.Atoi(m[1])
			b.box.Rows, _ = strconv.Atoi(m[2])
			if m[3] != "" {
				b.setRule(m[3])
			}
			// The cells may follow on the same line, where line ends were lost.
			awaitHeader, line = false, m[4]
		}
		for i, r := range line {
			done, err := body.take(r, line[i+1:])
			if err != nil {
				return fmt.Errorf("%s:%d:%d: %w", b.name, b.line, i+1, err)
			}
			if done {
				return nil
			}
		}
	}
	switch {
	case body.counting:
		return b.atLine(errors.New("the file ends inside a run; it was cut short, so copy it again"))
	case !body.started || body.at.Row+1 < b.box.Rows:
		return b.atLine(errors.New(`the file ends before its last row and has no closing "!"; it was cut short, so copy it again`))
	}
	return nil
}

func (b *builder) rleComment(line string) error {
	if text, ok := strings.CutPrefix(line, "#r "); ok && len(b.runs) == 0 {
		b.setRule(text)
	}
	if !strings.HasPrefix(line, "#CXRLE") {
		return nil
	}
	b.HasGeneration = true // Golly leaves out Gen=0
	if m := rleGeneration.FindStringSubmatch(line); m != nil {
		b.setGeneration(m[1])
	}
	if m := rlePosition.FindStringSubmatch(line); m != nil {
		at, err := parsePoint(m[1] + " " + m[2])
		if err != nil {
			return fmt.Errorf("in Pos, %w", err)
		}
		b.offset = &at
	}
	return nil
}

// rleBody reads runs a character at a time, since a line may end anywhere.
type rleBody struct {
	*builder
	at                grid.Cell
	count             int
	started, counting bool
	base              int // from a prefix letter
}

// take reads r, which the rest of its line follows. It reports the closing "!".
func (s *rleBody) take(r rune, rest string) (done bool, err error) {
	state := 0
	switch {
	case '0' <= r && r <= '9':
		s.counting = true
		if s.count = s.count*10 + int(r-'0'); s.count > limit.Coordinate {
			return false, fmt.Errorf("the run is too long; the limit is %d", limit.Coordinate)
		}
		return false, nil
	case r == 'b' || r == '.' || r == '$':
	case 'p' <= r && r <= 'y' && rest != "" && 'A' <= rest[0] && rest[0] <= 'X':
		s.base = letterStates * int(r-'p'+1)
		return false, nil
	case r == 'o' || 'x' <= r && r <= 'z': // old files single out some live cells as x, y or z
		state = 1
	case 'A' <= r && r <= 'X':
		state = s.base + int(r-'A') + 1
	case r == '!' && s.counting:
		return false, errors.New("a count has nothing after it to repeat")
	case r == '!':
		return true, nil
	case unicode.IsSpace(r):
		return false, nil
	default:
		return false, fmt.Errorf("%q has no meaning in RLE, which uses b, o, $, ! and counts", r)
	}
	if s.counting && s.count == 0 {
		return false, errors.New("a run cannot have a count of 0")
	}
	at, n := s.at, max(s.count, 1)
	s.count, s.base, s.counting, s.started = 0, 0, false, true
	if r == '$' {
		s.at = grid.Cell{Row: at.Row + n}
		return false, nil
	}
	s.at.Col += n
	return false, s.add(at, n, state)
}
