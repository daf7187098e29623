// Package units checks that the units in a plain model's equations fit together,
// and works out those that are missing. It reads equations as they are written,
// and runs nothing.
package units

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// unit is a product of powers. The zero value is dimensionless.
type unit struct {
	// powers are by the key of a base unit, or by an unknown, which starts with ?.
	powers map[string]float64
	// declared says that it follows from something that the author has declared.
	declared bool
}

func base(key string) unit { return unit{powers: map[string]float64{key: 1}} }

func isUnknown(key string) bool { return strings.HasPrefix(key, "?") }

// times gives u * v^power.
func (u unit) times(v unit, power float64) unit {
	product := unit{map[string]float64{}, u.declared || v.declared}
	maps.Copy(product.powers, u.powers)
	for key, p := range v.powers {
		product.powers[key] += p * power
		if math.Abs(product.powers[key]) < 1e-9 {
			delete(product.powers, key)
		}
	}
	return product
}

func (u unit) to(power float64) unit { return unit{}.times(u, power) }

func (u unit) keys() []string { return slices.Sorted(maps.Keys(u.powers)) }

func (u unit) isKnown() bool { return !slices.ContainsFunc(u.keys(), isUnknown) }

func (u unit) equals(v unit) bool { return len(u.times(v, -1).powers) == 0 }

// spell writes a unit in the words of the file, as in people*months or people/month.
func (n *names) spell(u unit) string {
	var above, below []string
	keys := u.keys()
	// A unit of time comes last, as people say it.
	slices.SortStableFunc(keys, func(a, b string) int { return min(len(n.singular[a]), 1) - min(len(n.singular[b]), 1) })
	for _, key := range keys {
		word, power := n.spelling[key], u.powers[key]
		if power < 0 && strings.EqualFold(word, n.singular[key]+"s") {
			word = word[:len(word)-1]
		}
		if math.Abs(power) != 1 {
			word += "^" + expr.Brief(math.Abs(power))
		}
		if power > 0 {
			above = append(above, word)
		} else {
			below = append(below, word)
		}
	}
	switch {
	case above == nil && below == nil:
		return "no units"
	case above == nil:
		above = []string{"1"}
	}
	return strings.Join(append([]string{strings.Join(above, "*")}, below...), "/")
}

// describe completes a sentence that starts with a name.
func (n *names) describe(u unit) string {
	if len(u.powers) == 0 {
		return "has no units"
	}
	return "is in " + n.spell(u)
}
