package sweep

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

// distribution is how likely each value of an input is.
type distribution struct {
	shape interface {
		distuv.Quantiler
		CDF(x float64) float64
	}
	words string
	// least and most are its ends, which are infinite for one that has none.
	least, most float64
	// from and to are the chances of a value below each end.
	from, to float64
}

var distributionShape = regexp.MustCompile(`^(.+)=\s*(\w+)\s*\(([^()]*)\)\s*$`)

var errDistribution = errors.New("write NAME=uniform(LEAST,MOST), NAME=triangular(LEAST,LIKELIEST,MOST), " +
	"NAME=normal(MEAN,DEVIATION) or NAME=lognormal(MEAN,DEVIATION)")

// parseDistribution reads NAME=uniform(4,8) or the like. The numbers are those that
// the functions of the same names take in a model.
func parseDistribution(text string) (name string, d distribution, err error) {
	match := distributionShape.FindStringSubmatch(text)
	if match == nil {
		return "", d, errDistribution
	}
	var x []float64
	for item := range strings.SplitSeq(match[3], ",") {
		eq, _ := expr.Parse(item)
		value, isNumber := expr.Literal(eq)
		if !isNumber || math.Abs(value) > 1e100 {
			return "", d, fmt.Errorf("%q is not a number, or is too large", strings.TrimSpace(item))
		}
		x = append(x, value)
	}
	d, err = newDistribution(strings.ToLower(match[2]), x)
	return strings.TrimSpace(match[1]), d, err
}

func newDistribution(kind string, x []float64) (distribution, error) {
	d := distribution{least: x[0], most: x[len(x)-1], to: 1}
	first, last := expr.Format(d.least), expr.Format(d.most)
	switch {
	case len(x) != map[string]int{"uniform": 2, "triangular": 3, "normal": 2, "lognormal": 2}[kind]:
		return d, errDistribution
	case kind == "uniform" && x[0] < x[1]:
		d.shape, d.words = distuv.Uniform{Min: x[0], Max: x[1]}, fmt.Sprintf("uniform from %s to %s", first, last)
	case kind == "triangular" && x[0] <= x[1] && x[1] <= x[2] && x[0] < x[2]:
		d.shape = distuv.NewTriangle(x[0], x[2], x[1], nil)
		d.words = fmt.Sprintf("triangular from %s to %s, and likeliest at %s", first, last, expr.Format(x[1]))
	case kind == "uniform" || kind == "triangular":
		return d, errors.New("its numbers must rise, from the least value to the most")
	case x[1] <= 0:
		return d, errors.New("the second number is the standard deviation, and must be more than 0")
	case kind == "normal":
		d.shape = distuv.Normal{Mu: x[0], Sigma: x[1]}
	case x[0] <= 0 || x[1] > 1e6*x[0]:
		return d, errors.New("the numbers are the mean and the standard deviation of the values, not of their logarithms, so the mean must be well above 0")
	default:
		variance := math.Log1p(x[1] / x[0] * (x[1] / x[0]))
		d.shape = distuv.LogNormal{Mu: math.Log(x[0]) - variance/2, Sigma: math.Sqrt(variance)}
	}
	if d.words == "" {
		d.words = fmt.Sprintf("%s with mean %s and standard deviation %s", kind, first, last)
		d.least, d.most = math.Inf(-1), math.Inf(1)
	}
	return d, nil
}

// keepWithin cuts off the tails that an input does not allow. It refuses a distribution that is not meant for that range.
func (d *distribution) keepWithin(input *system.Var) error {
	if expr.Finite(d.least) {
		if d.least < input.Min || d.most > input.Max {
			return fmt.Errorf("%s must be %s", input.Name, input.Allowed())
		}
		return nil
	}
	d.least, d.most = input.Min, input.Max
	lowest := d.shape.Quantile(0) // a lognormal has no CDF below it
	d.from, d.to = d.shape.CDF(max(d.least, lowest)), d.shape.CDF(max(d.most, lowest))
	if !(d.cutOff() < 0.75) {
		return fmt.Errorf("%s must be %s, and most of this distribution is not", input.Name, input.Allowed())
	}
	return nil
}

func (d *distribution) cutOff() float64 { return 1 - (d.to - d.from) }

// sampler gives the value below which a share of all lie. Its digits are few
// enough that a spreadsheet keeps them, so that the run can be repeated.
func (d *distribution) sampler() func(share float64) float64 {
	const digits, farthest = 8, 1e-15
	quantile := func(share float64) float64 {
		return d.shape.Quantile(min(max(d.from+float64(share*(d.to-d.from)), farthest), 1-farthest))
	}
	width := quantile(0.75) - quantile(0.25)
	return func(share float64) float64 {
		x := quantile(share)
		if size := min(width, math.Abs(x)); size > 0 {
			x = expr.Compute(expr.Round, x, digits-1-math.Floor(math.Log10(size)))
		}
		return min(max(x, d.least), d.most)
	}
}
