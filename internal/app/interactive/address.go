package interactive

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
)

// addressFormat is the newest version of an address. Links are kept for years, so
// every earlier one must still be read. docs/page.md describes them.
const addressFormat = 4

// Link is what an address holds: the choices, and the place in their run.
type Link struct {
	Choices Choices  `json:"choices"`
	Time    *float64 `json:"time,omitempty"`
	Pick    string   `json:"pick,omitempty"`
}

// A field is one key of an address. Its text is nil for a choice not made.
type field struct {
	key   string
	text  func() *string
	parse func(text string) error
	clear func()
}

// optional is the field of a choice that is nil until it is made.
func optional[T any](key string, p **T, format func(T) string, parse func(string) (T, error)) field {
	return field{key, func() *string {
		if *p == nil {
			return nil
		}
		return new(format(**p))
	}, func(text string) error {
		value, err := parse(text)
		*p = &value
		return err
	}, func() { *p = nil }}
}

// nonzero is the field of a choice that is zero until it is made.
func nonzero[T comparable](key string, p *T, parse func(string) (T, error)) field {
	return field{key, func() *string {
		if *p == *new(T) {
			return nil
		}
		return new(fmt.Sprint(*p))
	}, func(text string) (err error) {
		*p, err = parse(text)
		return err
	}, func() { *p = *new(T) }}
}

func asText(text string) (string, error) { return text, nil }

func asNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err == nil && !expr.Finite(x) {
		return 0, strconv.ErrRange
	}
	return x, err
}

// asWhole refuses a number that JavaScript would round.
func asWhole(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 54)
	return int(n), err
}

func number(key string, p **float64) field {
	return optional(key, p, func(x float64) string { return fmt.Sprint(x) }, asNumber)
}

func packed(key string, p *string) field {
	f := nonzero(key, p, unpack)
	f.text = func() *string {
		if *p == "" {
			return nil
		}
		return new(pack(*p))
	}
	return f
}

// overrides lists the choices that stand in for something in the model's text, apart from its constants.
func (c *Choices) overrides() []field {
	return []field{
		nonzero("rows", &c.Rows, asWhole), nonzero("cols", &c.Cols, asWhole), nonzero("edges", &c.Edges, asText),
		number("start", &c.Start), number("stop", &c.Stop), number("dt", &c.DT), nonzero("method", &c.Method, asText),
	}
}

// fields lists every key but "v", "set", "scenario", "kept", "file" and "data". patternFile stands for PatternFile.
func (l *Link) fields(patternFile **string) []field {
	c := &l.Choices
	return slices.Concat([]field{nonzero("model", &c.Model, asText), nonzero("rule", &c.Rule, asText)}, c.overrides(), []field{
		nonzero("pattern", &c.Pattern, asText), number("random", &c.Random), optional("seed", &c.Seed, strconv.Itoa, asWhole),
		nonzero("live", &c.Live, asText), nonzero("dead", &c.Dead, asText),
		optional("generations", &c.Generations, strconv.Itoa, asWhole),
		number("time", &l.Time), nonzero("pick", &l.Pick, asText),
		optional("cells", &c.Cells, strings.Clone, asText),
		optional("model-file", &c.Text, pack, unpack), optional("pattern-file", patternFile, pack, unpack),
		optional("named", &c.Named, strconv.FormatBool, strconv.ParseBool), packed("saved-data", &c.Saved),
	})
}

// readable undoes the escapes that an address does not need after its #.
var readable = strings.NewReplacer("%2C", ",", "%3D", "=", "%2F", "/")

// Address writes a link as the part of an address after its #, in the oldest format that holds it.
func (s *Session) Address(_ context.Context, l Link) (string, error) {
	c, parts := l.Choices, []string{"v=1"}
	if l.Time != nil || l.Pick != "" {
		parts[0] = "v=2"
	}
	if len(c.Scenarios)+len(c.Kept) > 0 {
		parts[0] = "v=3"
	}
	if len(c.Files) > 0 || c.Saved != "" || c.Named != nil {
		parts[0] = "v=4"
	}
	add := func(key, text string) { parts = append(parts, key+"="+readable.Replace(url.QueryEscape(text))) }
	for _, name := range slices.Sorted(maps.Keys(c.Set)) {
		add("set", fmt.Sprint(name, "=", c.Set[name]))
	}
	var patternFile *string
	if c.PatternFile != nil {
		patternFile = new(string(c.PatternFile))
	}
	for _, f := range l.fields(&patternFile) {
		if text := f.text(); text != nil {
			add(f.key, *text)
		}
	}
	for _, scenario := range c.Scenarios {
		add("scenario", scenario)
	}
	for _, run := range c.Kept {
		add("kept", run)
	}
	for _, name := range c.Data {
		add("data", name)
	}
	size := len(*cmp.Or(c.Text, new(""))) + len(c.PatternFile) + len(c.Saved)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		add("file", name+"="+pack(string(c.Files[name])))
		size += len(c.Files[name])
	}
	address := strings.Join(parts, "&")
	if len(address) > limit.AddressBytes || size > limit.ImportBytes {
		return "", errors.New("this model or board is too large for the page's address, so a reload or a link will not keep it; download it to keep it")
	}
	return address, nil
}

// ReadAddress gives the link that Address wrote. The empty address has no choices.
func (s *Session) ReadAddress(_ context.Context, address string) (l Link, _ error) {
	c := &l.Choices
	damaged := func(what string) (Link, error) {
		return Link{}, fmt.Errorf("the link is damaged or cut short at %.40q; copy it again, whole", what)
	}
	values, err := url.ParseQuery(address)
	version, _ := strconv.Atoi(values.Get("v"))
	switch {
	case address == "":
		return l, nil
	case version > addressFormat:
		return l, fmt.Errorf("the link has format %d, and this page reads format %d; open it in a newer lifesheet.html", version, addressFormat)
	case err != nil || version < 1:
		return damaged(address)
	}
	for _, setting := range values["set"] {
		last := strings.LastIndexByte(setting, '=') // a quoted name may hold an = too
		if c.Set == nil {
			c.Set = map[string]float64{}
		}
		if c.Set[setting[:max(last, 0)]], err = asNumber(setting[last+1:]); err != nil || last < 1 {
			return damaged("set")
		}
	}
	size := 0
	for _, file := range values["file"] {
		last := strings.LastIndexByte(file, '=')
		text, err := unpack(file[last+1:])
		if size += len(text); err != nil || last < 1 || size > limit.ImportBytes {
			return damaged("file")
		}
		if c.Files == nil {
			c.Files = map[string][]byte{}
		}
		c.Files[file[:last]] = []byte(text)
	}
	c.Scenarios, c.Kept, c.Data = values["scenario"], values["kept"], values["data"]
	for _, key := range []string{"v", "set", "scenario", "kept", "file", "data"} {
		delete(values, key)
	}
	var patternFile *string
	for _, f := range l.fields(&patternFile) {
		if texts := values[f.key]; len(texts) > 1 || len(texts) == 1 && f.parse(texts[0]) != nil {
			return damaged(f.key)
		}
		delete(values, f.key)
	}
	if len(values) > 0 {
		return damaged(slices.Min(slices.Collect(maps.Keys(values))))
	}
	if patternFile != nil {
		c.PatternFile = []byte(*patternFile)
	}
	return l, nil
}

// pack uses gzip for its checksum, which tells when a link has been cut short.
func pack(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text) // a Buffer does not fail
	_ = w.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func unpack(packed string) (string, error) {
	r, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, limit.ImportBytes+1))
	if len(text) > limit.ImportBytes {
		return "", strconv.ErrRange
	}
	return string(text), err
}
