// Package decode turns bytes into UTF-8. x/net's charset package chooses the encoding: that of a byte
// order mark, the Content-Type or the document's own declaration, and else UTF-8 or Windows-1252.
package decode

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
)

// The library reads only this many bytes, so it is given the ones that matter.
const window = 1024

// HTML decodes a page, whose start may declare an encoding in a meta tag.
func HTML(body []byte, contentType string) []byte {
	const twoCharacters = 8
	head := body[:min(len(body), window-twoCharacters)]
	// As in a browser, a meta tag outranks an XML declaration unless the page is served as XML.
	if !strings.Contains(contentType, "xml") && bytes.Contains(bytes.ToLower(head), []byte("charset=")) {
		return toUTF8(body, contentType, head, body[len(head):])
	}
	return toUTF8(body, contentType, slices.Concat(xmlDeclarationAsMeta(body), head), body[len(head):])
}

// Text decodes anything else, in which a meta tag would be only an example.
func Text(body []byte, contentType string) []byte {
	return toUTF8(body, contentType, xmlDeclarationAsMeta(body), body)
}

// toUTF8 shows the library what may declare an encoding, and then the first of the rest that is not ASCII.
func toUTF8(body []byte, contentType string, declarations, rest []byte) []byte {
	for len(rest) >= 8 && binary.LittleEndian.Uint64(rest)&0x8080808080808080 == 0 { // eight bytes of ASCII
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] <= unicode.MaxASCII {
		rest = rest[1:]
	}
	// The "é" has plain ASCII taken for UTF-8, which needs no decoding. The line end keeps the last
	// character, which the library would drop as a partial one.
	sample := slices.Concat(declarations, rest[:min(len(rest), window)], []byte("é\n"))
	if encoding, name, _ := charset.DetermineEncoding(sample, contentType); name != "utf-8" {
		body, _ = encoding.NewDecoder().Bytes(body) // it replaces what it cannot decode
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}

// xmlDeclarationAsMeta is the encoding that an XML declaration names, in the form that the library reads.
func xmlDeclarationAsMeta(body []byte) (meta []byte) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(body[:min(len(body), window)])))
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		meta = []byte(`<meta charset="` + label + `">`)
		return rest, nil
	}
	_, _ = decoder.RawToken()
	return meta
}
