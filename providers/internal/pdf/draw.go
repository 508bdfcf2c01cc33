package pdf

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"strconv"
	"time"

	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

// drawTimeout bounds pdftoppm's work on one page.
const drawTimeout = 25 * time.Second

// Label is what is printed on a page, such as "iv", or "" if that is its number.
func (f *File) Label(page int) string { return f.document.Label(page) }

// PageLabelled is the first page on which label is printed, or 0.
func (f *File) PageLabelled(label string) int {
	for page := 1; page <= f.Pages(); page++ {
		if f.Label(page) == label {
			return page
		}
	}
	page, _ := strconv.Atoi(label)
	return page
}

// Size is that of a page as a viewer shows it, in points.
func (f *File) Size(page int) image.Point { return f.document.Size(page) }

// Draw has pdftoppm draw a page, with this many pixels on its longer side.
func (f *File) Draw(ctx context.Context, env settings.Env, page, side int) (image.Image, error) {
	ppm, err := f.rasterise(ctx, env, page, side)
	if err != nil {
		return nil, err
	}
	var width, height int
	_, err = fmt.Fscanf(bytes.NewReader(ppm), "P6\n%d %d\n255\n", &width, &height)
	if err != nil || min(width, height) < 1 || max(width, height) > side+1 || 3*width*height > len(ppm) {
		return nil, wire.Fail(wire.Unknown, "pdftoppm gave no picture of page %d. Open it in a PDF viewer.", page)
	}
	drawn, pixels := image.NewRGBA(image.Rect(0, 0, width, height)), ppm[len(ppm)-3*width*height:]
	for i := range width * height {
		copy(drawn.Pix[4*i:], pixels[3*i:3*i+3])
		drawn.Pix[4*i+3] = 0xff
	}
	return drawn, nil
}

// rasterise gives a page uncompressed, which is several times as fast as PNG. Nothing touches the disk.
func (f *File) rasterise(ctx context.Context, env settings.Env, page, side int, options ...string) ([]byte, error) {
	number := strconv.Itoa(page)
	return programs.PDFToPPM.Run(ctx, env, programs.Command{
		Args:  append(options, "-f", number, "-l", number, "-cropbox", "-scale-to", strconv.Itoa(side), "-"),
		Input: f.data, Timeout: drawTimeout, MaxOutput: 3*side*side + 1<<20,
	})
}
