package export_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/model"
)

func TestEachDiagramHasTheMarksOfItsRun(t *testing.T) {
	m, err := model.New(t.Context(), model.Options{Model: "sir"})
	if err != nil {
		t.Fatal(err)
	}
	check := func(format string, err error, text string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if err != nil || !strings.Contains(text, want) {
				t.Errorf("the %s lacks %s (error: %v)", format, want, err)
			}
		}
	}
	var svg, xmile, book, parts bytes.Buffer
	err = export.SVG(t.Context(), &svg, m, export.Options{})
	check("SVG", err, svg.String(), ">R1</text>", "reinforcing")
	err = export.XMILE(t.Context(), &xmile, m, export.Options{})
	check("XMILE", err, xmile.String(), "R1</text_box>", `polarity="-" lifesheet:found="true"><from>duration</from><to>recovery</to>`)

	if err := export.Workbook(t.Context(), &book, m, export.Options{}); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(book.Bytes()), int64(book.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		part, err := file.Open()
		if err == nil {
			_, err = io.Copy(&parts, part)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	check("workbook", nil, parts.String(), `name="Loop R1"`, "more gives")
}
