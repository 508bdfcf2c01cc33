package extract

import (
	"io"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"

	"forage/providers/clean"
	"forage/providers/wire"
)

func readHTML(page io.Reader, base *url.URL) (Document, error) {
	parser := readability.NewParser()
	parser.KeepClasses = true
	article, err := parser.Parse(page, base)
	if err != nil || article.Node == nil {
		return Document{}, wire.Fail(wire.Schema, "The page has no readable text. Try another provider.")
	}
	text, err := htmltomarkdown.ConvertNode(article.Node, converter.WithDomain(base.String()))
	if err != nil {
		return Document{}, wire.Fail(wire.Schema, "The page could not be converted. Try another provider.")
	}
	return Document{Title: clean.Line(article.Title()), Text: strings.TrimSpace(clean.Text(string(text)))}, nil
}
