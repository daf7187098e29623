package grade

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
)

// arrange gives every student at least one row.
func (g *grader) arrange(handIns []*handIn) []Result {
	slices.SortStableFunc(handIns, func(a, b *handIn) int { return cmp.Compare(a.File, b.File) })
	namedIn := g.fileNames()
	own := map[*exercise.Student][]Result{}
	// misnamed holds, for a student, a worksheet of someone else's that came under their id.
	misnamed := map[*exercise.Student]*handIn{}
	for _, h := range handIns {
		if !h.recognized {
			continue
		}
		if named := namedIn(h.File); named != nil && named != h.Student {
			h.notePrivately("", "The file's name holds the id %s.", named.ID)
			misnamed[named] = h
		}
		own[h.Student] = append(own[h.Student], h.Result)
	}
	for _, results := range own {
		noteCopies(results)
	}
	// Any other file is credited to a student only in place of "missing".
	var unclaimed []Result
	for _, h := range handIns {
		if h.recognized {
			continue
		}
		guess := cmp.Or(h.Student, namedIn(h.File))
		if guess == nil || own[guess] != nil {
			h.Student = nil
			unclaimed = append(unclaimed, h.Result)
			continue
		}
		if h.Student == nil {
			h.notePrivately("", "The student is taken from the file's name.")
		}
		h.Student = guess
		own[guess] = []Result{h.Result}
	}
	var results []Result
	for i := range g.Students {
		s := &g.Students[i]
		if own[s] == nil {
			absent := Result{Student: s}
			absent.refuse(Missing, "This worksheet was not among the hand-ins.")
			if h := misnamed[s]; h != nil {
				absent.notePrivately("", "%s has this id in its name, but holds the worksheet made for %s.", h.File, h.Student.ID)
			}
			own[s] = []Result{absent}
		}
		results = append(results, own[s]...)
	}
	return append(results, unclaimed...)
}

// noteCopies has each of one student's worksheets name a few of the others. All but the best are extra copies.
func noteCopies(results []Result) {
	const mostNamed = 5
	score := func(r Result) int {
		if r.Marks == nil {
			return -1
		}
		return r.Marks.Score()
	}
	best := 0
	for i, r := range results {
		if score(r) > score(results[best]) {
			best = i
		}
	}
	for i := range results {
		var others []string
		for j := 0; j < len(results) && len(others) < mostNamed; j++ {
			if j != i {
				others = append(others, results[j].File)
			}
		}
		if others != nil {
			results[i].notePrivately(duplicate, "This student's worksheet came in %d times, also as %s.", len(results), strings.Join(others, ", "))
		}
		if i != best {
			results[i].notePrivately(extraCopy, "The class's figures count only %s.", results[best].File)
		}
	}
}

// words spells a name in one case, with a space on each side of every word.
func words(name string) string {
	return " " + strings.Join(strings.FieldsFunc(roster.Fold(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ") + " "
}

// fileNames gives a function that finds the one student whose id stands as a word
// in a file's name or in the name of its folder. A short id must be the whole name.
func (g *grader) fileNames() func(file string) *exercise.Student {
	stem := func(name string) string { return words(strings.TrimSuffix(name, path.Ext(name))) }
	stems, ids := make([]string, len(g.Students)), make([]string, len(g.Students))
	for i, s := range g.Students {
		stems[i], ids[i] = stem(s.File), words(s.ID)
	}
	return func(file string) *exercise.Student {
		base := stem(path.Base(file))
		if i := slices.Index(stems, base); i >= 0 {
			return &g.Students[i]
		}
		whole := words(path.Base(path.Dir(file))) + base
		var found []*exercise.Student
		for i, id := range ids {
			if len(g.Students[i].ID) >= 3 && strings.Contains(whole, id) {
				found = append(found, &g.Students[i])
			}
		}
		if len(found) != 1 {
			return nil
		}
		return found[0]
	}
}
