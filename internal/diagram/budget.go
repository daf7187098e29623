package diagram

// budget is the work that the searches of a layout may still do, in comparisons
// of two shapes. It is counted and never timed, so that a model gives the same
// picture on every machine.
type budget struct{ left int }

const (
	layoutWork  = 160_000_000    // for a picture with all its retries; under a second
	viewsWork   = 3 * layoutWork // for all of an author's views
	outlineWork = 40_000_000     // for the simpler picture that may replace it
)

func (b *budget) spend(work int) { b.left -= work }

func (b *budget) isSpent() bool { return b.left <= 0 }

// crosses is the function of that name, paid for.
func (b *budget) crosses(p, q []Point) bool {
	b.spend(len(p) * len(q))
	return crosses(p, q)
}
