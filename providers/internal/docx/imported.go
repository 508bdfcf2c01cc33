package docx

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/http"
	"net/mail"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/archive"
	"forage/providers/internal/decode"
	"forage/providers/internal/extract/dom"
)

// imported writes a member that is a document of its own: Word's, a web page, a saved one (MHT) or text.
// Any other is marked with the noun.
func (p *part) imported(id string, m marks, noun string) string {
	const deepestImport = 8
	member := p.members[id]
	body, err := p.archive.Bytes(member)
	if err != nil || p.depth >= deepestImport || p.failure() != nil {
		return p.gapBlock(m, noun)
	}
	markup, read := "", false
	switch sniffed, ending := http.DetectContentType(body), strings.ToLower(path.Ext(member)); {
	case sniffed == "application/zip":
		markup, read = p.importDocument(body, m)
	case bytes.HasPrefix(body, []byte(`{\rtf`)):
		noun = "RTF part"
	case strings.HasPrefix(ending, ".mht"), bytes.HasPrefix(body, []byte("MIME-Version:")):
		if message, err := mail.ReadMessage(bytes.NewReader(bytes.TrimSpace(body))); err == nil {
			markup, read = p.importPage(pageIn(message.Header.Get, message.Body, 0), m)
		}
	case strings.Contains(ending, "htm"), ending != ".txt" && strings.HasPrefix(sniffed, "text/html"):
		markup, read = p.importPage(decode.HTML(body, ""), m)
	case strings.HasPrefix(sniffed, "text/plain"), ending == ".txt":
		markup, read = p.importText(string(decode.Text(body, "")), m), true
	}
	if !read {
		return p.gapBlock(m, noun)
	}
	return markup
}

func (p *part) importDocument(data []byte, m marks) (markup string, read bool) {
	inner, err := p.archive.OpenInner(data)
	if err != nil || !IsDocument(inner) {
		p.failsOnLimit(err)
		return "", false
	}
	body, margins, err := p.convert(inner, p.depth+1, marks{omission: m.omission})
	p.failsOnLimit(err)
	return body + margins, err == nil
}

func (p *part) importText(text string, m marks) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(p.blocks(m, textNode(line)))
	}
	return out.String()
}

// importPage parses the page and writes it again, so that it leaves no element open.
func (p *part) importPage(page []byte, m marks) (markup string, read bool) {
	p.budget.Spend(string(page))
	if page == nil || p.failure() != nil {
		return "", false
	}
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return "", false
	}
	if m.omission.applies() {
		return p.importText(dom.Text(dom.Find(root, dom.Tag(atom.Body))), m), true
	}
	for _, picture := range dom.FindAll(root, dom.Tag(atom.Img)) {
		picture.Parent.InsertBefore(dom.TextNode(archive.Picture(dom.Attr(picture, "alt"), p.account)), picture)
		dom.Detach(picture)
	}
	var out strings.Builder
	err = html.Render(&out, root)
	return "<div>" + out.String() + "</div>", err == nil
}

// pageIn gives the first HTML in a MIME message as UTF-8, or nil.
func pageIn(header func(string) string, body io.Reader, depth int) []byte {
	const deepestPart = 4
	media, parameters, _ := mime.ParseMediaType(header("Content-Type"))
	if strings.HasPrefix(media, "multipart/") && depth < deepestPart {
		parts := multipart.NewReader(body, parameters["boundary"])
		for {
			part, err := parts.NextRawPart()
			if err != nil {
				return nil
			}
			if page := pageIn(part.Header.Get, part, depth+1); page != nil {
				return page
			}
		}
	}
	if media != "text/html" {
		return nil
	}
	switch strings.ToLower(header("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	page, err := io.ReadAll(body)
	if err != nil {
		return nil
	}
	return decode.HTML(page, header("Content-Type"))
}
