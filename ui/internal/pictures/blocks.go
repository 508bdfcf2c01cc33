package pictures

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"forage/providers/picture"
)

// canvas is a way to put a picture in cells.
type canvas interface {
	// box is the most pixels that are of use in some room.
	box(room image.Point) image.Point
	draw(ctx context.Context, source *image.RGBA, room image.Point) Picture
}

// opaque puts a picture on white, as a web page would, or on black if all that it draws is pale.
func opaque(source image.Image) *image.RGBA {
	const pale = 160
	bounds, drawn, dark := source.Bounds(), 0, 0
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			pixel := color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA)
			if pixel.A < 32 {
				continue
			}
			drawn++
			if brightness(color.RGBA{pixel.R, pixel.G, pixel.B, 0xff}) < pale {
				dark++
			}
		}
	}
	if dark*200 >= drawn {
		return picture.OnWhite(source)
	}
	result := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
	draw.Draw(result, result.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(result, result.Rect, source, bounds.Min, draw.Over)
	return result
}

func brightness(c color.RGBA) int { return (299*int(c.R) + 587*int(c.G) + 114*int(c.B)) / 1000 }

// blocks draws two pixels in each cell, one above the other. Without colour it draws one shade.
type blocks struct {
	profile termenv.Profile
	dark    bool
}

// box is larger than what is shown, since thin lines vanish from an SVG or a PDF that is drawn small.
func (blocks) box(room image.Point) image.Point { return image.Pt(room.X, 2*room.Y).Mul(3) }

func (b blocks) draw(_ context.Context, source *image.RGBA, room image.Point) Picture {
	pixels := picture.Fit(source, image.Pt(room.X, 2*room.Y)).(*image.RGBA)
	drawn := Picture{Width: pixels.Rect.Dx()}
	for y := 0; y < pixels.Rect.Dy(); y += 2 {
		line := b.line(pixels, y)
		drawn.Lines, drawn.size = append(drawn.Lines, line), drawn.size+len(line)
	}
	return drawn
}

func (b blocks) line(pixels *image.RGBA, y int) string {
	var out strings.Builder
	var before [2]color.Color
	for x := range pixels.Rect.Dx() {
		upper, lower := pixels.RGBAAt(x, y), pixels.RGBAAt(x, min(y+1, pixels.Rect.Dy()-1))
		if b.profile == termenv.Ascii {
			out.WriteString(b.shade((brightness(upper) + brightness(lower)) / 2))
			continue
		}
		if now := [2]color.Color{b.nearest(upper), b.nearest(lower)}; now != before {
			out.WriteString(ansi.Style{}.ForegroundColor(now[0]).BackgroundColor(now[1]).String())
			before = now
		}
		out.WriteString("▀")
	}
	if b.profile != termenv.Ascii {
		out.WriteString(ansi.ResetStyle)
	}
	return out.String()
}

func (b blocks) nearest(c color.RGBA) color.Color {
	switch b.profile {
	case termenv.ANSI256:
		return ansi.Convert256(c)
	case termenv.ANSI:
		return ansi.Convert16(c)
	}
	return c
}

func (b blocks) shade(brightness int) string {
	shades := [...]string{" ", "░", "▒", "▓", "█"}
	if !b.dark {
		brightness = 255 - brightness
	}
	return shades[(brightness*(len(shades)-1)+127)/255]
}
