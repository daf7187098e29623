package input

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/lifesheet/lifesheet/internal/message"
)

// Python's csv module writes \r\r\n on Windows. Byte-order marks also turn up
// in mid-file, where files were joined.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n",
	"\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "", "\u200b", "")

var (
	// Vensim's files declare theirs as {UTF-8}.
	declaredCharset = regexp.MustCompile(`^\s*(?:<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)|\{(UTF-8)\})`)
	// A word with a letter that is not ASCII, and what follows it in its field.
	sample = regexp.MustCompile(`\pL{0,20}[[:^ascii:]][^\n\t,;"<=]{0,20}`)
	damage = regexp.MustCompile(`\pL{0,20}\x{FFFD}[^\n\t,;"<=]{0,20}`)
)

// decode sets the file's Text from its bytes, with a Note unless they are sure to be read rightly.
func (f *File) decode(data []byte) error {
	label, err := charsetOf(data, f.options.Encoding)
	if err != nil {
		return err
	}
	if label == "utf-8" && utf8.Valid(data) {
		f.Text, err = clean(string(data))
		return err
	}
	encoding, name, isCertain := charset.DetermineEncoding(data, "text/plain; charset="+label)
	decoded, err := encoding.NewDecoder().Bytes(data)
	if err != nil {
		return err
	}
	if f.Text, err = clean(string(decoded)); err != nil {
		return err
	}
	const advice = "if that is wrong, save it as UTF-8, or name the encoding with %s"
	if !utf8.Valid(data) && strings.ContainsRune(f.Text, utf8.RuneError) {
		f.Note = message.New("the file %s has bytes that are not %s, which gives %q; "+advice, f.Name, name, damage.FindString(f.Text), message.Encoding)
	} else if !isCertain {
		f.Note = message.New("the file %s is not Unicode, so its encoding was guessed to be %s, which gives %q; "+advice,
			f.Name, name, sample.FindString(f.Text), message.Encoding)
	}
	return nil
}

// charsetOf gives UTF-8 for bytes that are valid as that. For others it gives the
// encoding that the user has named, or that the file declares, or "" to have it guessed.
func charsetOf(data []byte, named string) (string, error) {
	known, name := charset.Lookup(named)
	if known == nil && named != "" {
		return "", message.Errorf("%s %.40q is not a known encoding; the usual ones are windows-1252, windows-1250, windows-1251, "+
			"macintosh, shift_jis, euc-kr, gbk, big5 and utf-16le", message.Encoding, named)
	}
	isWide := strings.HasPrefix(name, "utf-16") && bytes.Contains(data, []byte{0})
	if utf8.Valid(data) && !isWide {
		return "utf-8", nil
	}
	match := declaredCharset.FindSubmatch(data)
	if named != "" || match == nil {
		return named, nil
	}
	declared := strings.ToLower(string(match[1]) + string(match[2]))
	switch {
	case !strings.HasPrefix(declared, "utf-"):
		return declared, nil
	case sample.Match(bytes.ToValidUTF8(data, nil)):
		return "utf-8", nil // with a stray byte, as Stella can save in a font's name
	}
	return "", nil // an editor has saved it in another encoding than it declares
}

// clean gives a text \n line ends, and refuses one that is binary or empty.
func clean(text string) (string, error) {
	text = strings.TrimRight(text, "\x00\x1a") // padding, and the DOS end-of-file mark
	// Stella can save any byte in a font's name.
	if strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), "<?xml") {
		text = strings.ReplaceAll(text, "\x00", " ")
	}
	if isBinary(text) {
		return "", wrongKind("a binary file", "give an .xlsx workbook, or text saved as UTF-8")
	}
	if strings.Contains(text, "\r") || strings.Contains(text, "\xc2\x85") ||
		strings.Contains(text, "\xe2\x80") || strings.Contains(text, "\ufeff") {
		text = lineEnds.Replace(text)
	}
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	return text, nil
}

// isBinary allows the control characters that programs print to a terminal.
func isBinary(text string) bool {
	head, controls := text[:min(len(text), 8192)], 0
	for _, b := range []byte(head) {
		if b < '\a' || b > '\r' && b < ' ' && b != 0x1b {
			controls++
		}
	}
	return controls*50 > len(head) || strings.Contains(text, "\x00")
}
