package plain

import (
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// A small file can stand for a huge model. Where the rest of the work can be
// foreseen, the model is refused before that work is done.

var (
	errTooManyVariables = limit.Errorf("the model has too many variables; the limit is %s, with the hidden ones", message.Number(limit.PlainVariables))
	errTooManyTerms     = limit.Errorf("the equations are too long once they are written out; the limit is %s terms in all", message.Number(limit.PlainTerms))
)

// usage is an amount of what the limits count.
type usage struct{ variables, terms int }

func (b *builder) used() usage { return usage{len(b.Vars), b.terms} }

// afford fails, in the name of def, unless there is room for so much more.
func (b *builder) afford(def *draft.Def, more usage) bool {
	switch {
	case more.terms > limit.PlainTerms-b.terms:
		b.fail(def, "%w", errTooManyTerms)
	case more.variables > limit.PlainVariables-len(b.Vars):
		b.fail(def, "%w", errTooManyVariables)
	}
	return b.err == nil
}

// affordRest takes the work since before as done parts of a job, and fails
// unless there is room for left more parts like them.
func (b *builder) affordRest(def *draft.Def, before usage, done, left int) {
	rest := func(amount int) int { return int(min(float64(amount)*float64(left)/float64(done), limit.PlainTerms+1)) }
	b.afford(def, usage{rest(len(b.Vars) - before.variables), rest(b.terms - before.terms)})
}

// spendOn counts terms that have been written out for def, and reports whether
// the work may go on.
func (b *builder) spendOn(def *draft.Def, terms int) bool {
	b.terms += terms
	return b.afford(def, usage{})
}

// sampleSize is how many of an array's elements are taken to be like the rest.
const sampleSize = 20

// alike counts the definitions at the start of defs that are elements of one
// array and come from one equation.
func alike(defs []*draft.Def) int {
	n := 1
	for first := defs[0]; first.Array != "" && n < len(defs) && defs[n].Array == first.Array && defs[n].Line == first.Line; {
		n++
	}
	return n
}
