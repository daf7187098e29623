// Package palette holds the colors of the workbooks, the pictures and the page,
// each as six hex digits.
package palette

import (
	"image/color"
	"strconv"
)

// Blue and amber stay distinct in gray and for color-blind readers.
const (
	Ink   = "1F2328"
	Paper = "FFFFFF"
	Muted = "5F6B7A"
	Edge  = "9AA3AE"
	Line  = "C4CAD2"
	Band  = "E4EAF1"
	Faint = "F3F4F6"

	Navy   = "17375E"
	Blue   = "0072B2"
	Sky    = "56B4E9"
	Green  = "1A7F4B"
	Amber  = "F5BE63"
	Orange = "E69F00"
	Gold   = "A67C00"
	Rust   = "C85200"
	Red    = "B42318"
	Pink   = "C2187A"
	Violet = "7A4FBF"

	PaleBlue  = "DCECF7"
	FlowBlue  = "CFE5F3" // as dark as PaleAmber, which it stands beside
	PaleGreen = "EDF8F1"
	PaleAmber = "FCE9C8"
	PaleRed   = "FBD5D0"
	PalePink  = "FADCEC"
	InputFill = "FFF6D6"
	InputLine = "B59A45"
)

// The colors of a chart's lines, in order.
var (
	// Variables are for a plain model.
	Variables = [...]string{Blue, Rust, Green, Pink, Ink, Muted}
	// Loops are for shares, which are drawn beside Variables.
	Loops = [...]string{Violet, Orange, Sky, Navy, Red, Gold}
	// Measures are for a board model, whose live cells are drawn in Ink.
	Measures = [...]string{Ink, Blue, Rust, Green, Pink, Muted}
	// Scenarios are for the base run, and then for each scenario.
	Scenarios = [...]string{Ink, Blue, Rust, Green, Pink, Violet, Gold}
	// Sweeps are for the values of a constant.
	Sweeps = [...]string{Blue, Rust, Green, Pink, Ink, Orange, Sky, Violet}
)

// RGB reads six hex digits. Anything else is black.
func RGB(hex string) color.RGBA {
	v, _ := strconv.ParseUint(hex, 16, 24)
	return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255}
}

// On gives the color of text that can be read on a fill.
func On(fill string) string {
	if c := RGB(fill); 299*int(c.R)+587*int(c.G)+114*int(c.B) < 140_000 {
		return Paper
	}
	return Ink
}
