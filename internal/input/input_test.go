package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/lifesheet/lifesheet/internal/files"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gzipped(t testing.TB, text string) string {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, err := z.Write([]byte(text))
	must(t, errors.Join(err, z.Close()))
	return packed.String()
}

func TestEveryEncodingAndLineEnd(t *testing.T) {
	const want = "id;name\n\n1;René’s €\n"
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			saved, err := e.NewEncoder().String(strings.ReplaceAll(want, "\n", end))
			must(t, err)
			for _, data := range []string{saved, gzipped(t, saved)} {
				if f, err := Read("f", strings.NewReader(data)); err != nil || f.Text != want || f.IsWorkbook() {
					t.Errorf("%s with %q: got %+v, %v", name, end, f, err)
				}
			}
		}
	}
}

func TestOtherEncodingsAreNamedOrNoted(t *testing.T) {
	for name, want := range map[string]string{
		"windows-1252": "Größe ~ m²", "windows-1250": "Łukasz Wąs", "macintosh": "José Núñez", "windows-1251": "Иван Петров",
		"shift_jis": "山田 さくら", "euc-kr": "김민준", "gbk": "王小明", "utf-16le": "id,name",
	} {
		e, _ := charset.Lookup(name)
		saved, err := e.NewEncoder().String(want)
		must(t, err)
		for _, text := range []string{saved, want, "\ufeff" + want} { // Unicode stays Unicode
			if f, err := (Options{Encoding: name}).Read("f", strings.NewReader(text)); err != nil || f.Text != want || !f.Note.IsZero() {
				t.Errorf("%s: got %+v, %v", name, f, err)
			}
		}
		if name == "utf-16le" {
			continue
		}
		declaration := "<?xml version='1.0' encoding='" + name + "'?>"
		if f, err := Read("f", strings.NewReader(declaration+saved)); err != nil || f.Text != declaration+want || !f.Note.IsZero() {
			t.Errorf("%s, declared: got %+v, %v", name, f, err)
		}
		if f, err := Read("f", strings.NewReader(saved)); err != nil || !strings.Contains(f.Note.String(), "--encoding") {
			t.Errorf("%s, unnamed: got %+v, %v", name, f, err)
		}
		if f, err := (Options{Encoding: "utf-8"}).Read("f", strings.NewReader(saved)); err != nil || !strings.Contains(f.Note.String(), "not utf-8") {
			t.Errorf("%s as UTF-8: got %+v, %v", name, f, err)
		}
	}
}

func TestWesternTextNeedsNoHelp(t *testing.T) {
	long := strings.Repeat("a,b\n", 1000)
	for _, c := range []struct{ saved, want, sample string }{
		{long + "René", long + "René", ""},
		{long + "1,Ren\xe9e Roy,2", long + "1,Renée Roy,2", `"Renée Roy"`},
		{`<?xml encoding="utf-8"?>Ren` + "\xe9", `<?xml encoding="utf-8"?>René`, `"René"`},
		{`<?xml encoding="utf-16"?>Ren` + "\xe9", `<?xml encoding="utf-16"?>René`, `"René"`},
		{`<?xml encoding="utf-8"?><a font="` + "\xff" + `">Größe`, `<?xml encoding="utf-8"?><a font="` + "\ufffd" + `">Größe`, "not utf-8"},
		{"{UTF-8}Größe\n\xff", "{UTF-8}Größe\n\ufffd", "not utf-8"},
		{"\ufeffGröße,caf\xe9", "Größe,caf\ufffd", "caf\ufffd"},
		{`<?xml encoding="ISO-8859-1"?>René`, `<?xml encoding="ISO-8859-1"?>René`, ""},
	} {
		f, err := Read("f", strings.NewReader(c.saved))
		must(t, err)
		if f.Text != c.want || f.Note.IsZero() != (c.sample == "") || !strings.Contains(f.Note.String(), c.sample) {
			t.Errorf("%.40q: got %.40q, with the note %q", c.saved, f.Text, f.Note)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := gzipped(t, "1,2,3\n")
	for data, want := range map[string]string{
		"":                                    "empty",
		"\xef\xbb\xbf \r\n":                   "empty",
		"%PDF-1.7":                            "PDF",
		`{\rtf1 .X.}`:                         "rich text",
		"\x89PNG\r\n":                         "picture",
		"\x7fELF\x02\x01\x00\x00\x00\x00\x03": "binary",
		"\xd0\xcf\x11\xe0\xa1":                ".xls",
		"\xd0\xcf\x11\xe0" + strings.Join(strings.Split("EncryptedPackage.", ""), "\x00"): "encrypted",
		whole[:len(whole)-3]:                                            "cut short",
		strings.Repeat("1", 5001):                                       "too large; the limit is 5000 bytes",
		gzipped(t, strings.Repeat("1", 5001)):                           "too large after unzipping",
		zipped(t, parts{"mimetype": "ods"}):                             ".ods",
		zipped(t, parts{"Index/Doc.iwa": ""}):                           "Numbers",
		zipped(t, parts{"xl/workbook.bin": ""}):                         ".xlsb",
		zipped(t, parts{"a.csv": "1"}):                                  "zip archive",
		"PK\x03\x04cut":                                                 "damaged",
		zipped(t, parts{"xl/workbook.xml": strings.Repeat(" ", 2<<20)}): "too large after unzipping; the limit is 1 MB",
	} {
		_, err := Options{Bytes: 5000, Unzipped: 1 << 20}.Read("f", strings.NewReader(data))
		if err == nil || !strings.HasPrefix(err.Error(), "f: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v; want %q", data, err, want)
		}
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.txt")
	if _, err := Open(files.Disk{}, path); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := Open(files.Disk{}, dir); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder gives %v", err)
	}
	text := strings.Repeat("0123456\n", 1536) // ends exactly where a piece does
	must(t, os.WriteFile(path, []byte(text), 0o600))
	if f, err := (Options{Bytes: int64(len(text))}).Open(files.Disk{}, path); err != nil || f.Text != text {
		t.Errorf("a file at the limit gives %v", err)
	}
	if _, err := (Options{Bytes: int64(len(text)) - 1}).Open(files.Disk{}, path); err == nil {
		t.Error("opened a file past the limit")
	}
}

func FuzzRead(f *testing.F) {
	for text := range tableCases {
		f.Add(text)
	}
	f.Add("\xff\xfe1\x00,\x002\x00")
	f.Add(gzipped(f, "a;b\r\n"))
	f.Fuzz(func(t *testing.T, data string) {
		file, err := Options{Bytes: 1 << 20, Unzipped: 1 << 20}.Read("f", strings.NewReader(data))
		if err != nil {
			return
		}
		if !utf8.ValidString(file.Text) || strings.ContainsAny(file.Text, "\r\x00") {
			t.Fatalf("the text is not clean: %q", file.Text)
		}
		tables, _ := file.Tables()
		for _, table := range tables {
			for _, row := range table.Rows {
				for _, field := range row {
					if n, ok := table.Number(field); ok && n*0 != 0 {
						t.Errorf("%q reads as %v", field, n)
					}
				}
			}
		}
	})
}
