package picture

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/palette"
)

func TestCurvesHaveWholeNamesAndTheColorsOfLoops(t *testing.T) {
	draw := func(ending string) []byte {
		var out bytes.Buffer
		c := Curves{Times: []float64{0, 1}, Names: []string{strings.Repeat("a long path ", 8) + ending}, Values: [][]float64{{0, 1}}}
		if err := c.WritePNG(&out); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	if bytes.Equal(draw("one"), draw("two")) {
		t.Error("the legend cuts off the end of the name")
	}
	picture, err := png.Decode(bytes.NewReader(draw("one")))
	if err != nil {
		t.Fatal(err)
	}
	ink := palette.RGB(palette.Loops[0])
	if !bytes.Contains(picture.(*image.RGBA).Pix, []byte{ink.R, ink.G, ink.B, ink.A}) {
		t.Error("the line does not have the first loop's color")
	}
}
