package markdown

import (
	"cmp"
	"regexp"
	"slices"
)

// The ways in which a style takes an element out of sight, with all that is in it.

// offScreen is how many pixels to the left or up move any text out of view. To the right, screens are wider.
const offScreen = 500

var (
	clippedAway     = regexp.MustCompile(`^rect\(\s*([01](px)?[\s,]*){4}\)|^inset\((50|100)%\)|^circle\(0`)
	transformedAway = regexp.MustCompile(`scale[xy]?\(0[,)]|translate[xy]?\(-\d{4}`)
)

// removesBox takes into account that a table's cell grows to fit its content, whatever size it is given.
func (s style) removesBox(isCell bool) bool {
	if s == nil {
		return false
	}
	isTransparent := pixels(s["opacity"], 1, 1) <= 0.03
	isCollapsed := !isCell && s.isCollapsed()
	return s["display"] == "none" || isTransparent || isCollapsed || s.isOffScreen() || s.isClippedAway()
}

// isCollapsed reports whether the box has no height or no width, and shows nothing beyond itself.
func (s style) isCollapsed() bool {
	clips := func(axis string) bool {
		return slices.Contains([]string{"hidden", "clip"}, cmp.Or(s[axis], s["overflow"]))
	}
	isFlat := func(side string) bool {
		return s["max-"+side] != inDoubt && s.pixels(side) <= 1 || s.pixels("max-"+side) <= 1
	}
	hasLeastHeight := s.pixels("min-height") > 1 || s["min-height"] == inDoubt
	isPadded := s.pixels("padding-top") > defaultFontSize || s.pixels("padding-bottom") > defaultFontSize
	hasNoHeight := isFlat("height") && !hasLeastHeight && !isPadded
	return clips("overflow-y") && hasNoHeight || clips("overflow-x") && isFlat("width")
}

func (s style) isPositioned() bool {
	return slices.Contains([]string{"absolute", "fixed", "relative"}, s["position"])
}

func (s style) isOffScreen() bool {
	isLeftOrAbove := s.pixels("left") <= -offScreen || s.pixels("top") <= -offScreen || s.pixels("right") >= 8*offScreen
	isRight := s.pixels("right") <= -4*offScreen || s.pixels("left") >= 8*offScreen
	isPulledAway := s.pixels("text-indent") <= -offScreen || s.pixels("margin-left") <= -offScreen ||
		s.pixels("margin-top") <= -2*offScreen
	return s.isPositioned() && (isLeftOrAbove || isRight) || isPulledAway
}

func (s style) isClippedAway() bool {
	return s.isPositioned() && clippedAway.MatchString(s["clip"]) ||
		clippedAway.MatchString(s["clip-path"]) ||
		transformedAway.MatchString(s["transform"])
}
