package picture

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
)

const figureMark = "#figure="

// Embedded holds the pictures that are part of a page, by name. The page's text has only "#figure=NAME".
// A name is a hash, so that it can never come to mean another picture.
type Embedded map[string][]byte

// FigureIn splits the address of an embedded picture into that of its page and its name.
func FigureIn(address string) (page, name string, found bool) {
	return strings.Cut(address, figureMark)
}

// Add returns the target for a picture. Its name comes from identity, which must be the same at each visit.
func (e Embedded) Add(file, identity []byte) (target string) {
	sum := sha256.Sum256(identity)
	name := fmt.Sprintf("%x", sum[:5])
	e[name] = file
	return figureMark + name
}

// AddDataURL is Add for a data: URL. It returns "" for anything else,
// and for what is as small or as plain as an icon, an avatar or a stand-in.
func (e Embedded) AddDataURL(address string) (target string) {
	const leastBytes, leastSide, leastTags = 400, 100, 20
	if e == nil || len(address) < leastBytes || !strings.HasPrefix(address, "data:image/") {
		return ""
	}
	file := decodeDataURL(address)
	header, err := ReadHeader(file)
	isDrawing := TypeOf(file) == SVGType && bytes.Count(file, []byte("<")) >= leastTags
	if !isDrawing && (err != nil || max(header.Size.X, header.Size.Y) < leastSide) {
		return ""
	}
	return e.Add(file, file)
}

// Size is the bytes of all the pictures.
func (e Embedded) Size() (size int) {
	for _, file := range e {
		size += len(file)
	}
	return size
}

func decodeDataURL(address string) []byte {
	kind, data, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(data); err == nil { // an SVG often has a bare % in it
		data = unescaped
	}
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(data)
	}
	// What is damaged is no picture.
	file, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(data), ""), "="))
	return file
}
