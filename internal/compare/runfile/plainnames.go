package runfile

import (
	"regexp"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// plainNames finds the variable that a heading stands for.
type plainNames struct {
	model *plain.Model
	// byKey has nil for a key that two variables share.
	byKey map[string]*system.Var
}

// heading is a variable in one of a file's runs. The variable is nil if the model has none of that name.
type heading struct {
	run      string
	variable *system.Var
}

var unquote = strings.NewReplacer(`\n`, " ", `"`, "", `\`, "", "'", "")

// looseKey also ignores quotation marks, and the dot with which Stella names the top module.
func looseKey(name string) string { return strings.TrimPrefix(draft.Key(unquote.Replace(name)), ".") }

func newPlainNames(m *plain.Model) *plainNames {
	n := &plainNames{model: m, byKey: map[string]*system.Var{}}
	for _, v := range m.Variables() {
		key := looseKey(v.Name)
		if _, shared := n.byKey[key]; shared {
			v = nil
		}
		n.byKey[key] = v
	}
	return n
}

func (n *plainNames) variable(name string) *system.Var {
	if v := n.model.Named(name); v != nil && v.Kind != system.Table && !v.Implied {
		return v
	}
	return n.byKey[looseKey(name)]
}

// numberLike matches 1,250.5 and 1E3, but not E3, which is a name.
var numberLike = regexp.MustCompile(`^[-+.,]*\d[-+.,\d]*([eE][-+]?\d+)?$`)

// find takes a run's label or units off a heading only if it is no name as it stands.
func (n *plainNames) find(text string) heading {
	isOnlyDigits := strings.Trim(text, "0123456789.") == "" // most fields, which this spares the slower test
	if isOnlyDigits || len(text) > 10*longestName || numberLike.MatchString(text) {
		return heading{}
	}
	if v := n.variable(text); v != nil {
		return heading{variable: v}
	}
	name, run := timetable.SplitLabel(text)
	return heading{run, n.variable(name)}
}

func settingKey(text string) string {
	name, _ := timetable.SplitLabel(text[:min(len(text), longestName)])
	return looseKey(name)
}

// isDT reports whether a heading is a simulator's name for DT.
func isDT(text string) bool { return settingKey(text) == "DT" || settingKey(text) == "TIME_STEP" }

// IsBookkeeping reports whether a heading says only which times were saved, or
// is one of the hidden stocks that Vensim lists with a #.
func IsBookkeeping(text string) bool {
	key := settingKey(text)
	return key == "INITIAL_TIME" || key == "FINAL_TIME" || key == "SAVEPER" || strings.HasPrefix(text, "#")
}

// isTime reports whether a heading is a word for time, and no variable's name.
func (n *plainNames) isTime(text string) bool {
	units := n.model.Clock.Units
	return (timetable.IsTimeWord(text) || units != "" && strings.EqualFold(text, units)) && n.find(text).variable == nil
}
