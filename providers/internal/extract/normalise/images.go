package normalise

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
	"forage/providers/markdown"
)

var (
	// Scripts that load images late keep the address in attributes such as these.
	lateSource    = lazy.Regexp(`^data-((lazy|lazyload|original|orig|actual|delayed|echo)-?(src|url)?|src)$`)
	lateSourceSet = lazy.Regexp(`^data-(lazy-?)?srcset$`)
	standIn       = lazy.Regexp(`(?i)^data:|placeholder[^/]*$|(^|[/_-])(lazy(_?load)?|loading|blank|spacer|1x1)\.\w+$`)
	// A candidate's address may have commas in it, but not at its end.
	candidate = lazy.Regexp(`([^\s,]\S*[^\s,])(?:\s+([\d.]+)([wx]))?`)
)

// settleImage gives an image its real address as src, and marks one that is no figure.
func settleImage(image *html.Node, source string) {
	dom.SetAttr(image, "src", source)
	if isOrnament(image) {
		dom.SetAttr(image, dom.Ornament, "")
	}
}

func realSource(image *html.Node) string {
	var late, lateSet string
	for _, a := range image.Attr {
		if lateSource().MatchString(a.Key) && strings.ContainsAny(a.Val, "./") {
			late = cmp.Or(late, a.Val)
		} else if lateSourceSet().MatchString(a.Key) {
			lateSet = a.Val
		}
	}
	plain := strings.TrimSpace(dom.Attr(image, "src"))
	for _, source := range []string{late, bestOf(lateSet), bestOf(dom.Attr(image, "srcset")), plain} {
		if source != "" && !standIn().MatchString(source) {
			return source
		}
	}
	return cmp.Or(late, plain)
}

// bestOf picks from a srcset the smallest that fills a terminal, else the largest.
func bestOf(set string) (best string) {
	const enough, widthAt1x = 1000, 700
	if strings.HasPrefix(set, "data:") {
		return ""
	}
	bestWidth := 0.0
	for _, match := range candidate().FindAllStringSubmatch(set, -1) {
		width, _ := strconv.ParseFloat(cmp.Or(match[2], "1"), 64)
		if match[3] != "w" {
			width *= widthAt1x
		}
		if bestWidth < enough && width > bestWidth || width >= enough && width < bestWidth {
			best, bestWidth = match[1], width
		}
	}
	return best
}

func lacksSource(image *html.Node) bool {
	source := realSource(image)
	return source == "" || standIn().MatchString(source)
}

// adoptSource gives the image of a picture element the address of an alternative, if it has none itself.
func adoptSource(picture *html.Node) {
	image := dom.Find(picture, dom.Tag(atom.Img))
	for source := range picture.ChildNodes() {
		if image != nil && source.DataAtom == atom.Source && dom.Attr(source, "type") != "image/avif" &&
			lacksSource(image) && !lacksSource(source) {
			dom.SetAttr(image, "src", realSource(source))
		}
	}
}

// adoptFallback takes the figure out of a noscript element: as the address of the image that a script would have
// filled in, or as that image if there is none. It reports the latter.
func adoptFallback(noscript *html.Node) bool {
	if dom.HasText(noscript) {
		return false
	}
	fallback := dom.Find(noscript, dom.Tag(atom.Img))
	if fallback == nil {
		return false
	}
	settleImage(fallback, realSource(fallback))
	if dom.HasAttr(fallback, dom.Ornament) {
		return false
	}
	for _, beside := range []*html.Node{dom.PreviousElement(noscript), dom.NextElement(noscript)} {
		image := beside
		if beside != nil && beside.DataAtom != atom.Img {
			image = dom.FirstElement(beside)
		}
		if image == nil || image.DataAtom != atom.Img {
			continue
		}
		if lacksSource(image) {
			dom.SetAttr(image, "src", dom.Attr(fallback, "src"))
			dom.RemoveAttr(image, dom.Ornament)
		}
		return false
	}
	dom.Recast(noscript, atom.Span)
	return true
}

var (
	ornamentNames = dom.Words(`icon logo avatar gravatar spinner emoji emoticon smiley smilie badge`)
	iconFile      = lazy.Regexp(`(?i)/(icons?|emojis?|smilies|emoticons)/|[/_-](icon|logo)s?([_-][^/]*)?\.\w+($|\?)`)
	declaredSide  = lazy.Regexp(`(?:^|[;\s])(width|height)\s*:\s*(\d+)px`)
	namesAPicture = lazy.Regexp(`(?i)png|jpe?g|gif|webp|svg|avif|ima?g|photo|media|fig|chart|plot|thumb`)
)

// isOrnament reports an icon, an avatar, a badge or a tracker.
func isOrnament(image *html.Node) bool {
	const hairline, line, icon, large = 3, 32, 64, 200
	source := dom.Attr(image, "src")
	width, height := side(image, "width"), side(image, "height")
	switch sized := width >= 0 && height >= 0; {
	case markdown.IsOrnament(source), standIn().MatchString(source) && dom.Blank(dom.Attr(image, "alt")):
		return true
	case sized && min(width, height) <= hairline: // unless that is the size of a stand-in
		return !dom.HasAttr(image, "data-src") || !pictureFile().MatchString(source)
	case sized && max(width, height) <= icon, max(width, height) >= 0 && max(width, height) <= line:
		return true
	case width >= large || image.Parent.DataAtom == atom.Figure:
		return false
	}
	isBeacon := width < 0 && dom.Blank(dom.Attr(image, "alt")) && strings.Contains(source, "?") &&
		!namesAPicture().MatchString(source)
	isAlone := dom.PreviousElement(image) == nil && dom.NextElement(image) == nil
	return isBeacon || ornamentNames.Names(image) || iconFile().MatchString(source) ||
		isAlone && ornamentNames.Names(image.Parent) && !dom.HasText(image.Parent)
}

// side is the width or the height that an image declares in pixels, or -1.
func side(image *html.Node, name string) int {
	declared := strings.TrimSuffix(dom.Attr(image, name), "px")
	for _, match := range declaredSide().FindAllStringSubmatch(dom.Attr(image, "style"), -1) {
		if match[1] == name {
			declared = match[2]
		}
	}
	pixels, err := strconv.Atoi(declared)
	if err != nil {
		return -1
	}
	return pixels
}
