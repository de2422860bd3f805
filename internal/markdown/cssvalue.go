package markdown

import (
	"image/color"
	"math"
	"regexp"
	"strconv"

	"github.com/mazznoer/csscolorparser"
)

var (
	cssLength = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))([a-z%]*)$`)
	cssWord   = regexp.MustCompile(`[\w-]+\([^)]*\)|#?[\w-]+`)

	pixelsPerUnit = map[string]float64{
		"": 1, "px": 1, "pt": 4.0 / 3, "pc": 16, "rem": 16, "in": 96, "cm": 38, "mm": 3.8,
		"vw": 10, "vh": 10,
	}
)

// pixels reads a length, given what em and 100% stand for. What it cannot read
// is NaN, for which no comparison holds.
func pixels(value string, em, whole float64) float64 {
	match := cssLength.FindStringSubmatch(value)
	if match == nil {
		return math.NaN()
	}
	number, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	switch scale, known := pixelsPerUnit[match[2]]; {
	case known:
		return number * scale
	case match[2] == "%":
		return number * whole / 100
	}
	return number * em
}

// pageWidth is that of most mail, in pixels.
const pageWidth = 600

func (s style) pixels(property string) float64 {
	return pixels(s[property], defaultFontSize, pageWidth)
}

// colour is a CSS colour, or unknown.
type colour struct {
	color.NRGBA
	known bool
}

var white = colour{color.NRGBA{R: 255, G: 255, B: 255, A: 255}, true}

// parseColour finds the colour in a value such as "#fff no-repeat".
func parseColour(value string) colour {
	for _, word := range cssWord.FindAllString(value, 8) {
		if c, err := csscolorparser.Parse(word); err == nil {
			r, g, b, a := c.Clamp().RGBA255()
			return colour{color.NRGBA{R: r, G: g, B: b, A: a}, true}
		}
	}
	return colour{}
}

// vanishesOn reports whether text of this colour cannot be told from its background.
func (c colour) vanishesOn(background colour) bool {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 6 }
	isAlike := near(c.R, background.R) && near(c.G, background.G) && near(c.B, background.B)
	return c.known && (c.A <= 8 || background.known && isAlike)
}
