package input

import (
	"bytes"
	"errors"
	"fmt"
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
	declaredCharset = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	// A word with a letter that is not ASCII, and what follows it in its field.
	sample = regexp.MustCompile(`\pL{0,20}[[:^ascii:]][^\n\t,;"<=]{0,20}`)
)

// decode sets the file's Text from its bytes. They are Unicode if they have a
// byte-order mark or are valid UTF-8. Otherwise the encoding is the one that the
// user has named, or the one that an XML file declares, or the library's guess.
func (f *File) decode(data []byte) error {
	label := f.options.Encoding
	if known, _ := charset.Lookup(label); known == nil && label != "" {
		return message.Errorf("%s %.40q is not a known encoding; the usual ones are windows-1252, windows-1250, windows-1251, "+
			"macintosh, shift_jis, euc-kr, gbk, big5 and utf-16le", message.Encoding, label)
	}
	if utf8.Valid(data) && (label == "" || !bytes.Contains(data, []byte{0})) {
		label = "utf-8"
	} else if m := declaredCharset.FindSubmatch(data); m != nil && label == "" && !strings.EqualFold(string(m[1]), "utf-8") {
		label = string(m[1])
	}
	encoding, name, isCertain := charset.DetermineEncoding(data, "text/plain; charset="+label)
	decoded, err := encoding.NewDecoder().Bytes(data)
	if err != nil || f.options.Encoding != "" && !utf8.Valid(data) && bytes.ContainsRune(decoded, utf8.RuneError) {
		return fmt.Errorf("is not in the encoding %s; name another, or save it as UTF-8", name)
	}
	if f.Text, err = clean(string(decoded)); err == nil && !isCertain {
		f.Note = message.New("%s is not Unicode, so its encoding was guessed to be %s, which gives %q; "+
			"if that is wrong, save it as UTF-8, or name the encoding with %s", f.Name, name, sample.FindString(f.Text), message.Encoding)
	}
	return err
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
