package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/image/draw"
)

// SizeWithin is the largest size of the same shape that fits box. A side of box that is zero sets no bound.
func SizeWithin(size, box image.Point) image.Point {
	scale := math.Inf(1)
	if box.X > 0 {
		scale = float64(box.X) / float64(size.X)
	}
	if box.Y > 0 {
		scale = min(scale, float64(box.Y)/float64(size.Y))
	}
	if math.IsInf(scale, 1) {
		return size
	}
	return image.Pt(max(int(float64(size.X)*scale+0.5), 1), max(int(float64(size.Y)*scale+0.5), 1))
}

// Fit shrinks a picture to fit box, and never enlarges it.
func Fit(source image.Image, box image.Point) image.Image {
	size := source.Bounds().Size()
	fitted := SizeWithin(size, box)
	if fitted.X >= size.X && fitted.Y >= size.Y {
		return source
	}
	return Resize(source, fitted)
}

// Resize scales a picture to exactly size.
func Resize(source image.Image, size image.Point) *image.RGBA {
	// The good filter takes 32 bytes a pixel, so a large picture is first halved, which loses nothing that would show.
	for now := source.Bounds().Size(); now.X >= 2*size.X && now.Y >= 2*size.Y && now.X > 1 && now.Y > 1; {
		now = now.Div(2)
		source = scaled(draw.ApproxBiLinear, source, now)
	}
	return scaled(draw.CatmullRom, source, size)
}

func scaled(filter draw.Scaler, source image.Image, size image.Point) *image.RGBA {
	result := image.NewRGBA(image.Rectangle{Max: size})
	filter.Scale(result, result.Rect, source, source.Bounds(), draw.Src, nil)
	return result
}

// OnWhite fills what is transparent as a web page would, since diagrams are drawn for that.
func OnWhite(source image.Image) *image.RGBA {
	result := image.NewRGBA(image.Rectangle{Max: source.Bounds().Size()})
	draw.Draw(result, result.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(result, result.Rect, source, source.Bounds().Min, draw.Over)
	return result
}

// Encode writes a picture on white: as PNG, which keeps small print sharp, or as JPEG if that would be over maxBytes.
func Encode(source image.Image, maxBytes int) (file []byte, mediaType string, err error) {
	var out bytes.Buffer
	opaque := OnWhite(source)
	err = png.Encode(&out, opaque)
	mediaType = "image/png"
	for quality := 85; err == nil && out.Len() > maxBytes && quality > 0; quality -= 20 {
		out.Reset()
		err = jpeg.Encode(&out, opaque, &jpeg.Options{Quality: quality})
		mediaType = "image/jpeg"
	}
	return out.Bytes(), mediaType, err
}
