package extract

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/clean"
	"forage/providers/internal/decode"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/lazy"
	"forage/providers/markdown"
	"forage/providers/picture"
	"forage/providers/wire"
)

// maxSVGSource is the longest source that comes unasked. A longer one is mostly coordinates.
const maxSVGSource = 8 << 10

// readPicture makes a page of one figure.
func readPicture(_ context.Context, source Source) (Result, error) {
	if identify(source) == picture.SVGType {
		return readSVG(source)
	}
	header, err := picture.ReadHeader(source.Body)
	if err != nil {
		return Result{}, err
	}
	return source.figure(fmt.Sprintf("%s picture, %d × %d pixels", header.Format, header.Size.X, header.Size.Y)), nil
}

func (s Source) figure(kind string) Result {
	var w markdown.Writer
	name := clean.Line(strings.Trim(path.Base(s.URL.Path), "/."))
	w.Image(name, s.URL.String())
	w.BreakBlock()
	w.Text(kind + ", " + humanize.IBytes(uint64(len(s.Body))) + ".")
	return Result{Title: name, Text: w.String()}
}

func readSVG(source Source) (Result, error) {
	if len(source.Body) > wire.MaxBody {
		return Result{}, wire.Fail(wire.Refused, "This SVG is over the %d MiB limit. Open it in a browser.", wire.MaxBody>>20)
	}
	document := source.figure("SVG picture")
	markup := string(decode.Text(source.Body, source.ContentType))
	if labels := svgLabels(markup); len(labels) > 0 {
		text := markdown.Fence(strings.Join(labels, "\n"), "")
		document.Text = markdown.Join(document.Text, markdown.Section(2, "Text", text))
	}
	markup = render.WithoutBinary(strings.TrimSpace(clean.Text(markup)))
	if len(markup) > maxSVGSource && !source.Full {
		document.Notes = []string{"Left out: the SVG's source. " + FullHint}
		return document, nil
	}
	document.Text = markdown.Join(document.Text, markdown.Section(2, "Source", markdown.Fence(markup, "xml")))
	return document, nil
}

var hidingStyle = lazy.Regexp(`(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)`)

// svgLabels lists the title, the description and each piece of text, in the order of the file.
func svgLabels(markup string) (labels []string) {
	decoder := xml.NewDecoder(strings.NewReader(markup))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var label strings.Builder
	// depth counts the open elements within a label.
	for depth := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return slices.Compact(labels) // editors follow a label in HTML with the same in SVG
		}
		switch token := token.(type) {
		case xml.StartElement:
			if isUnseenInSVG(token) {
				_ = decoder.Skip() // the next token has the same error
			} else if depth > 0 || slices.Contains([]string{"text", "title", "desc", "foreignObject"}, token.Name.Local) {
				depth++
				if startsLineInSVG(token) {
					label.WriteByte(' ')
				}
			}
		case xml.CharData:
			if depth > 0 {
				label.Write(token)
			}
		case xml.EndElement:
			depth = max(depth-1, 0)
			if depth > 0 {
				continue
			}
			if text := clean.Line(label.String()); text != "" {
				labels = append(labels, text)
			}
			label.Reset()
		}
	}
}

func isUnseenInSVG(element xml.StartElement) bool {
	return slices.Contains([]string{"style", "script", "metadata"}, element.Name.Local) ||
		slices.ContainsFunc(element.Attr, func(a xml.Attr) bool {
			return a.Name.Local == "style" && hidingStyle().MatchString(a.Value) ||
				a.Name.Local == "display" && a.Value == "none" || a.Name.Local == "visibility" && a.Value == "hidden"
		})
}

func startsLineInSVG(element xml.StartElement) bool {
	return slices.Contains([]string{"br", "div", "p", "li", "td"}, element.Name.Local) ||
		slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "x" || a.Name.Local == "y" })
}
