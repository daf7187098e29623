package request

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// NoScenarios stands for a scenario to drop all before it, such as those of the model's file or workbook.
const NoScenarios = "none"

var errScenario = errors.New(`write a name, a colon and the settings, as in "Drug: duration=3.5; contacts=7", or give a Vensim .cin file`)

// IsChangesFile reports whether a file is named like one of Vensim's files of changes.
func IsChangesFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".cin") }

func namesFile(scenario string) bool {
	return IsChangesFile(scenario) || scenario != NoScenarios && !strings.ContainsAny(scenario, ":=")
}

// chooseScenarios gives the file's, and then the request's. One replaces an earlier one of its name,
// unless the user has given both.
func (r Request) chooseScenarios(m *plain.Model) ([]plain.Scenario, error) {
	once, _ := r.Files.(readOnce)
	written, given := slices.Clone(m.Draft.Scenarios), map[string]bool{}
	for _, text := range r.Scenarios {
		if text == NoScenarios {
			written = nil
			clear(given)
			continue
		}
		s, err := r.readScenario(text, m)
		if err != nil {
			return nil, err
		}
		name := message.OneLine(s.Name)
		if given[name] {
			return nil, fmt.Errorf("two scenarios are named %.60q; give each a name of its own", name)
		}
		given[name] = !slices.Contains(once.inherited, message.Scenario.Is(text))
		if i := slices.IndexFunc(written, func(old draft.Scenario) bool { return message.OneLine(old.Name) == name }); i >= 0 {
			written[i] = s
		} else {
			written = append(written, s)
		}
	}
	if len(written) > limit.Scenarios {
		return nil, fmt.Errorf("%d scenarios are too many; the limit is %d, with any that the model has", len(written), limit.Scenarios)
	}
	var scenarios []plain.Scenario
	for _, w := range written {
		s, err := m.NewScenario(w)
		if err != nil {
			return nil, err
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}

func (r Request) readScenario(text string, m *plain.Model) (draft.Scenario, error) {
	if !namesFile(text) {
		return parseScenario(text, m)
	}
	file, err := input.Options{Bytes: limit.ImportBytes, Encoding: r.Encoding}.OpenOrRead(r.Files, text, r.Input)
	if errors.Is(err, fs.ErrNotExist) && !IsChangesFile(text) {
		err = message.Errorf("%s: %w", message.Scenario.Is(text), errScenario)
	}
	if err != nil {
		return draft.Scenario{}, err
	}
	return vensim.ReadChanges(file.Name, file.Text, m)
}

// parseScenario reads "Drug: duration=3.5; contacts=7". The name may hold colons, and so may an
// input's. It ends at the last colon that leaves only the model's own inputs after it.
func parseScenario(text string, m *plain.Model) (s draft.Scenario, err error) {
	isUnknown := func(setting draft.Setting) bool {
		_, _, err := m.Setting(setting.Name)
		return err != nil
	}
	split := func(colon int) (draft.Scenario, error) {
		settings, err := parseSettings(text[colon+1:])
		if colon < 0 {
			return draft.Scenario{Name: text, Settings: settings}, err
		}
		return draft.Scenario{Name: text[:colon], Settings: settings}, err
	}
	last := strings.LastIndexByte(text, ':')
	for colon := last; colon >= 0; colon = strings.LastIndexByte(text[:colon], ':') {
		if s, err := split(colon); err == nil && !slices.ContainsFunc(s.Settings, isUnknown) {
			return s, nil
		}
	}
	s, err = split(last)
	if slices.ContainsFunc(s.Settings, func(setting draft.Setting) bool { return strings.Contains(setting.Name, "=") && isUnknown(setting) }) {
		err = errors.New("put a semicolon between its settings")
	}
	if err != nil {
		return s, message.Errorf("%s: %w", message.Scenario.Is(text), err)
	}
	return s, nil
}

var settingInName = regexp.MustCompile(`:([^:;=]+)=`)

// scenarioNotes tell what is odd about one.
func scenarioNotes(m *plain.Model, s plain.Scenario) (notes []message.Text) {
	odd := pastSliders(m, s.Settings)
	if s.Model.Clock.DT != m.Clock.DT {
		odd = append(odd, missedStop(s.Model.Clock)...)
	}
	if match := settingInName.FindStringSubmatch(s.Name); match != nil {
		if name, _, err := m.Setting(strings.TrimSpace(match[1])); err == nil {
			odd = append(odd, message.New("%s is part of the name, and is not set; a name ends at the last colon", name))
		}
	}
	for _, note := range odd {
		notes = append(notes, message.New("in the scenario %.60q, %s", s.Name, note))
	}
	return notes
}

var firstSetting = regexp.MustCompile(`(?s)^(.+?)=([^;=]*)(?:;[;\s]*|$)`)

func parseSettings(text string) (settings []draft.Setting, err error) {
	for strings.TrimSpace(text) != "" {
		match := firstSetting.FindStringSubmatch(text)
		if match == nil {
			return nil, errScenario
		}
		eq, _ := expr.Parse(match[2])
		value, isNumber := expr.Literal(eq)
		if !isNumber {
			return nil, fmt.Errorf("%s needs a number such as 4.5 or 1/12, not %q", strings.TrimSpace(match[1]), strings.TrimSpace(match[2]))
		}
		settings, text = append(settings, draft.Setting{Name: strings.TrimSpace(match[1]), Value: value}), text[len(match[0]):]
	}
	return settings, nil
}

// ScenarioChoices gives the shortest Request.Scenarios with which a model has just these.
func ScenarioChoices(m *plain.Model, scenarios []plain.Scenario) (texts []string) {
	own := m.Draft.Scenarios
	keepsOwn := len(own) <= len(scenarios) && slices.EqualFunc(own, scenarios[:len(own)], func(w draft.Scenario, s plain.Scenario) bool {
		return message.OneLine(w.Name) == s.Name
	})
	if !keepsOwn {
		texts = append(texts, NoScenarios)
	}
	for _, s := range scenarios {
		if !keepsOwn || !m.States(s) {
			texts = append(texts, ScenarioText(s))
		}
	}
	return texts
}

// ScenarioText writes one as a request has it.
func ScenarioText(s plain.Scenario) string {
	return strings.TrimSpace(s.Name + ": " + DescribeSettings(s.Settings))
}

// DescribeSettings writes a scenario's as a request has them.
func DescribeSettings(settings map[string]float64) string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		texts = append(texts, name+"="+expr.Format(settings[name]))
	}
	return strings.Join(texts, "; ")
}

// Alone gives one of the scenarios as a model of its own.
func (p *Plain) Alone(s plain.Scenario) *Plain {
	r := p.asked
	r.Scenarios, r.Constants = []string{NoScenarios}, map[string]float64{}
	for name, value := range p.asked.Constants {
		own, _, _ := p.Setting(name)
		r.Constants[own] = value
	}
	maps.Copy(r.Constants, s.Settings)
	if dt, isSet := s.Settings[p.DTName()]; isSet {
		r.DT = &dt
		delete(r.Constants, p.DTName())
	}
	return &Plain{Model: s.Model, Flags: r.plainFlags(), EveryChosen: p.EveryChosen, asked: r}
}
