// Package picture decodes PNG, JPEG, GIF and WebP within a limit, scales, and encodes for a model.
package picture

import (
	"bytes"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"strings"

	_ "golang.org/x/image/webp"

	"forage/providers/wire"
)

// MaxPixels is the most that a picture may have. A small file can claim billions.
const MaxPixels = 50_000_000

// SVGType is the one picture that this package cannot decode.
const SVGType = "image/svg+xml"

// IsType reports a content type of a picture that forage reads, however a server spells it.
func IsType(contentType string) bool {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	kind, isImage := strings.CutPrefix(strings.TrimSpace(media), "image/")
	switch strings.TrimPrefix(kind, "x-") {
	case "png", "apng", "jpeg", "jpg", "pjpeg", "gif", "webp", "svg+xml", "svg", "*":
		return isImage
	}
	return false
}

// TypeOf is the media type that a file's first bytes show, whether or not it is a picture.
func TypeOf(file []byte) string {
	media := http.DetectContentType(file)
	if strings.HasPrefix(media, "text/") && IsSVG(file) {
		return SVGType
	}
	return media
}

// Header is what the start of a file says of it.
type Header struct {
	// Format is PNG, JPEG, GIF or WebP.
	Format string
	// Size is that of the picture turned upright.
	Size        image.Point
	orientation orientation
}

// ReadHeader decodes no pixels, and refuses a picture that has too many. Errors are *wire.Error.
func ReadHeader(file []byte) (Header, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	if format == "" {
		return Header{}, wire.Fail(wire.Refused, "This is not a PNG, JPEG, GIF, WebP or SVG picture. Open it in a browser.")
	}
	header := Header{Format: strings.Replace(strings.ToUpper(format), "WEBP", "WebP", 1)}
	if err != nil || config.Width <= 0 || config.Height <= 0 {
		return Header{}, header.damaged()
	}
	if int64(config.Width)*int64(config.Height) > MaxPixels {
		return Header{}, wire.Fail(wire.Refused,
			"This picture has %d × %d pixels, over the limit of %d million. Open it in a browser.",
			config.Width, config.Height, MaxPixels/1_000_000)
	}
	if format == "jpeg" {
		header.orientation = orientationOf(file)
	}
	header.Size = header.orientation.turn(image.Pt(config.Width, config.Height))
	return header, nil
}

func (h Header) damaged() error {
	return wire.Fail(wire.Unknown, "This %s picture is damaged, or of a variant that forage cannot decode. "+
		"Open it in a browser.", h.Format)
}

// Decode gives a file's picture, or its first frame: upright, and shrunk to fit box as Fit does.
func Decode(file []byte, box image.Point) (image.Image, Header, error) {
	header, err := ReadHeader(file)
	if err != nil {
		return nil, Header{}, err
	}
	stored, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || stored.Bounds().Empty() {
		return nil, Header{}, header.damaged()
	}
	return header.orientation.apply(Fit(stored, header.orientation.turn(box))), header, nil
}
