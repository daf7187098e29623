package toml_test

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

func mistakes(t testing.TB) (files []txtar.File) {
	t.Helper()
	for _, path := range []string{"testdata/equations.txtar", "testdata/keys.txtar", "testdata/plain.txtar"} {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	return files
}

// build gives one kind of model or the other.
func build(name, text string) (*automaton.Model, *plain.Model, error) {
	file, err := toml.Parse(name, text, nil)
	if file.Plain == nil {
		return file.Board, nil, err
	}
	m, err := plain.Build(file.Plain)
	return nil, m, err
}

func TestMistakes(t *testing.T) {
	for _, file := range mistakes(t) {
		text := string(file.Data)
		_, want, _ := strings.Cut(strings.TrimSpace(text), "\n#! ")
		for saved, text := range map[string]string{"LF": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "a BOM": "\uFEFF" + text} {
			if _, _, err := build("m.toml", text); err == nil || err.Error() != "m.toml:"+want {
				t.Errorf("%s with %s:\n got %v\nwant m.toml:%s", file.Name, saved, err, want)
				break
			}
		}
	}
}

// lines repeats a format, with %d counting up.
func lines(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

const head = "format = 1\nstocks.s = '0'\n"

func TestLimitsRefuseInLittleMemory(t *testing.T) {
	const most = limit.ModelBytes - 100
	fill := func(unit string) string { return strings.Repeat(unit, most/len(unit)) }
	for _, c := range [][2]string{
		{fill("#") + fill("#"), "m: too large for a model file; the limit is 256 KB"},
		{"a = " + fill("["), "m:3:20: keys, tables or lists are nested too deep; the limit is 16 levels"},
		{"a = " + fill("{a="), "nested too deep"},
		{"a = " + fill("{b={},a="), "nested too deep"},
		{"a = " + fill("[{a='}]',b="), "nested too deep"},
		{"a = " + fill("[ # ]\n"), "nested too deep"},
		{fill("a.") + "a = 1", "nested too deep"},
		{"[" + fill(`"".`) + "a]", "nested too deep"},
		{"[" + strings.Repeat("a", most/2) + "]\n" + lines("k%d=1", most/20), "m:3:2: this key is too long"},
		{fill("a "), "m:3:3: expected '.' or '='"},
		{`a = """` + fill(`\"""x`), "unexpected EOF"},
		{"[constants]\n" + lines("k%d=1", most/10), "m:204:1: too many names; the limit is 200"},
		{"tables.T = [" + fill("1,") + "]", "m:3:8: a table has from 1 to 256 entries"},
		{"[stocks.t]\ninitial = '0'\n[stocks.t.states]\n" + lines("k%d=%[1]d", 257), "a stock has from 2 to 256 states"},
		{"[sentences]\n" + lines("k%d='a'", 21), "m:24:1: too many sentences"},
		{"sentences.a = '" + fill("{s}") + "'", "the sentence is too long"},
		{"auxiliaries.a = '" + fill("(") + "'", "the equation is too long"},
		{"auxiliaries.a = '" + strings.Repeat("(", 200) + "'", "m:3:118: the equation is nested too deep"},
		{"auxiliaries.a = '''" + lines("NORTH(s+%d)+", 200) + "1'''", "too many different calls"},
		{"auxiliaries.a = 's" + strings.Repeat("+s", 800) + "'", "m:3:13: a: its formula would have 8810 characters, too long for Excel"},
		{"sentences.a = { say = 'a', when = 's" + strings.Repeat("+s", 800) + "' }", "m:3:28: a: its formula would have"},
		{"auxiliaries.a = 's" + strings.Repeat("+s", 4999) + "'", "too long for Excel"},
		{"auxiliaries.a = '" + strings.Repeat("IF s THEN 1 ELSE ", 65) + "0'", "m:3:13: a: its formula would be nested too deep for Excel"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := toml.ParseBoard("m", head+c[0])
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %.200v, want %s", c[0], err, c[1])
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 64 {
			t.Errorf("%.40q allocates %d MB", c[0], used)
		}
	}
}

func TestLimitsLetRealModelsBy(t *testing.T) {
	for _, text := range []string{
		"about = '" + strings.Repeat("a.b.[{x={", 100) + "'",
		"# " + strings.Repeat(".-", 100) + strings.Repeat("[", 100),
		"[constants]\n" + lines("k%d = { value = 0.5, about = 'it. is. {x}' }", limit.Variables-1),
		"tables.T = [\n" + lines("%d.5,", limit.Entries) + "]",
		"auxiliaries.a = '" + strings.Repeat("IF s THEN 1 ELSE ", 60) + "0'",
		"name = 'cafe\u0301'\nconstants.'e\u0301' = 1\nauxiliaries.a = '\u00e9'",
		"constants.'" + strings.Repeat("é", 60) + "' = 1",
	} {
		if _, err := toml.ParseBoard("m", head+text); err != nil {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range mistakes(f) {
		f.Add(string(file.Data))
	}
	for _, name := range append(builtin.Names(), builtin.PlainNames()...) {
		text, _ := builtin.Text(name)
		f.Add(text)
	}
	shape := regexp.MustCompile(`^m:\d+:\d+: [^\n\r]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		m, plainModel, err := build("m", text)
		if plainModel != nil {
			plainModel.Clock.Stop = min(plainModel.Clock.Stop, plainModel.Clock.Time(3))
			_ = plainModel.Each(t.Context(), func(*plain.Run) error { return nil }) // it may fail, but not panic
			return
		}
		if err != nil {
			if _, tooLarge := errors.AsType[limit.Error](err); !shape.MatchString(err.Error()) && !tooLarge && len(text) <= limit.ModelBytes {
				t.Fatalf("the error %q is not one line with a place", err)
			}
			return
		}
		known := map[int]bool{}
		for _, v := range m.Fields() {
			if v.Kind == system.Auxiliary || v.Kind == system.Flow {
				for _, slot := range system.Reads(v.Eq) {
					if m.Vars[slot].IsField() && !known[slot] {
						t.Fatalf("%s comes before %s, which it reads", v.Name, m.Vars[slot].Name)
					}
				}
			}
			known[v.Slot] = true
		}
		if len(m.Looks()) < 2 {
			t.Fatal("the board has one look")
		}
	})
}
