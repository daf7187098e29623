package units

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Each list has the names of one unit. Those of time start with the singular.
var (
	dimensionless = []string{
		"dimensionless", "dmnl", "unitless", "none", "fraction", "ratio", "proportion", "percent", "%", "switch", "radian", "radians",
	}
	times = [][]string{
		{"nanosecond", "ns"}, {"microsecond", "us"}, {"millisecond", "ms"}, {"second", "s", "sec"}, {"minute", "min"},
		{"hour", "h", "hr"}, {"day"}, {"week", "wk"}, {"month", "mo"}, {"quarter", "qtr"}, {"year", "yr"},
	}
	things = [][]string{
		{"person", "people", "persons"}, {"$", "dollar", "dollars", "$s"}, {"unit", "units"},
		{"child", "children"}, {"man", "men"}, {"woman", "women"}, {"mouse", "mice"}, {"goose", "geese"}, {"foot", "feet"},
	}
)

// names reads units as the program that wrote a file does.
type names struct {
	isVensim bool
	// same leads from the key of a name to that of the unit's first name.
	same      map[string]string
	equations map[string]string
	// spelling and singular are by key. Only a unit of time has a singular.
	spelling, singular map[string]string
}

func newNames(d *draft.Draft) *names {
	n := &names{d.Dialect == draft.Vensim, map[string]string{}, map[string]string{}, map[string]string{}, map[string]string{}}
	n.equations[n.join(dimensionless)] = "1"
	for _, all := range things {
		n.join(all)
	}
	for _, all := range times {
		n.singular[n.join(append(slices.Clip(all), all[0]+"s"))] = all[0]
	}
	for _, u := range d.Units {
		if key := n.join(append([]string{u.Name}, u.Synonyms...)); strings.TrimSpace(u.Equation) != "" {
			n.equations[key] = u.Equation
		}
	}
	return n
}

// join makes some names one unit, which stays any that one of them already is. It gives the unit's key.
func (n *names) join(all []string) (key string) {
	for _, name := range all {
		key = cmp.Or(key, n.same[n.stem(name)])
	}
	key = cmp.Or(key, n.stem(all[0]))
	for _, name := range all {
		n.same[n.stem(name)] = key
	}
	return key
}

func (n *names) key(name string) string { return cmp.Or(n.same[n.stem(name)], n.stem(name)) }

// stem is the same for a singular and its plural, as for city and cities, or wolf and wolves. But Vensim matches names literally.
func (n *names) stem(name string) string {
	key := expr.Key(name)
	stem := strings.TrimRight(key, "ES")
	if n.isVensim || len(key) < 3 || len(stem) < 2 {
		return key
	}
	last := len(stem) - 1
	return stem[:last] + strings.NewReplacer("Y", "I", "V", "F").Replace(stem[last:])
}

var (
	// In Vensim a hyphen is part of a name, and elsewhere it multiplies.
	vensimToken = regexp.MustCompile(`[*/()]|\^\s*\(-?[\d.]*\)|\^\s*-?[\d.]*|[^*/()^]+`)
	otherToken  = regexp.MustCompile(`[*/()-]|\^\s*\(-?[\d.]*\)|\^\s*-?[\d.]*|[^*/()^-]+`)
	per         = regexp.MustCompile(`(?i)(^|[\s_])per[\s_]|\s(an?|each)\s`)
	// m3 and m³ may or may not be powers.
	unclear = regexp.MustCompile(`[⁻¹²³]|^\pL{1,2}[23]$`)
)

// parser reads one text. It has failed if it has left any tokens, or isWrong.
type parser struct {
	*names
	tokens  []string
	depth   int
	isWrong bool
}

// parse reports false for a text that is empty or is no unit, such as "% of GDP (real)".
func (n *names) parse(text string) (unit, bool) { return n.parseAt(text, 0) }

func (n *names) parseAt(text string, depth int) (unit, bool) {
	tokens := vensimToken.FindAllString(text, -1)
	if _, isListed := n.same[n.stem(text)]; isListed {
		tokens = []string{text}
	} else if !n.isVensim {
		tokens = otherToken.FindAllString(per.ReplaceAllString(text, "/"), -1)
	}
	p := &parser{names: n, depth: depth}
	for _, token := range tokens {
		if token = strings.TrimSpace(token); token != "" {
			p.tokens = append(p.tokens, token)
		}
	}
	if len(p.tokens) > 0 && p.tokens[0] == "/" { // "per day"
		p.tokens = slices.Insert(p.tokens, 0, "1")
	}
	u := p.product()
	return u, !p.isWrong && len(p.tokens) == 0
}

// take consumes the next token if it starts with a prefix, and gives its rest.
func (p *parser) take(prefix string) (rest string, ok bool) {
	if len(p.tokens) == 0 || !strings.HasPrefix(p.tokens[0], prefix) {
		return "", false
	}
	rest, p.tokens = p.tokens[0][len(prefix):], p.tokens[1:]
	return rest, true
}

func (p *parser) product() unit {
	u := p.compound()
	for len(p.tokens) > 0 && (p.tokens[0] == "*" || p.tokens[0] == "/") {
		if sign, _ := p.take(""); sign == "/" {
			u = u.times(p.compound(), -1)
		} else {
			u = u.times(p.compound(), 1)
		}
	}
	return u
}

// compound keeps person-months together, so that one may divide by them.
func (p *parser) compound() unit {
	u := p.power()
	for len(p.tokens) > 0 && p.tokens[0] == "-" {
		p.take("-")
		u = u.times(p.power(), 1)
	}
	return u
}

func (p *parser) power() unit {
	u := p.factor()
	if text, ok := p.take("^"); ok {
		exponent, err := strconv.ParseFloat(strings.Trim(text, " ()"), 64)
		p.isWrong = p.isWrong || err != nil || exponent*exponent > 1e4
		return u.to(exponent)
	}
	return u
}

func (p *parser) factor() (u unit) {
	const deepest = 20 // of brackets, and of units that are defined by others, perhaps in a circle
	token, ok := p.take("")
	key := p.key(token)
	_, notNumber := strconv.ParseFloat(token, 64)
	switch {
	case token == "1":
	case !ok || p.depth > deepest || key == "" || notNumber == nil || strings.ContainsAny(token[:1], "*/-^)?") || unclear.MatchString(token):
		ok = false
	case token == "(":
		p.depth++
		u = p.product()
		p.depth--
		_, ok = p.take(")")
	case p.equations[key] == "1":
	case p.equations[key] != "" && p.key(p.equations[key]) != key:
		equation := p.equations[key]
		p.equations[key] = "" // so that a circle ends here
		u, ok = p.parseAt(equation, p.depth+1)
		p.equations[key] = equation
	default:
		// A plural reads best, as in "people*months".
		if old := p.spelling[key]; old == "" || strings.EqualFold(old+"s", token) || strings.EqualFold(token, "people") {
			p.spelling[key] = token
		}
		u = base(key)
	}
	p.isWrong = p.isWrong || !ok
	return u
}
