package extract

import (
	"context"
	"image"
	"strconv"

	"forage/providers/clean"
	"forage/providers/picture"
	"forage/providers/wire"
	"forage/settings"
)

// maxPageSide bounds the picture of a page, in pixels.
const maxPageSide = 4096

// PagePicture is one page of a PDF, as a viewer shows it.
type PagePicture struct {
	Image image.Image
	// Page counts from 1. Label is what is printed on it, if that is not its number.
	Page, Pages int
	Label       string
}

// DrawPage draws the page of a PDF that a number or a printed label names, as large as fits box.
// Errors are *wire.Error, or the context's.
func DrawPage(ctx context.Context, env settings.Env, body []byte, place Place, box image.Point) (PagePicture, error) {
	file, err := openPDF(Source{Body: body})
	if failure := wire.AsError(err); failure != nil && failure.Locked {
		return PagePicture{}, wire.Fail(wire.Refused, "This PDF has a password, so its pages are not drawn: "+lockedReason)
	}
	if err != nil {
		return PagePicture{}, err
	}
	drawn := PagePicture{Page: place.Page, Pages: file.Pages()}
	if place.Label != "" {
		drawn.Page = file.PageLabelled(place.Label)
	}
	if drawn.Page < 1 || drawn.Page > drawn.Pages {
		name := clean.Cut(place.Label, 40)
		if name == "" {
			name = strconv.Itoa(place.Page)
		}
		return PagePicture{}, wire.Fail(wire.NotFound, "This PDF has no page %s. Its pages are 1 to %d.", name, drawn.Pages)
	}
	size := picture.SizeWithin(file.Size(drawn.Page), box)
	drawn.Label = file.Label(drawn.Page)
	drawn.Image, err = file.Draw(ctx, env, drawn.Page, min(max(size.X, size.Y), maxPageSide))
	if err != nil {
		return PagePicture{}, err
	}
	drawn.Image = picture.Fit(drawn.Image, box) // pdftoppm rounds up
	return drawn, nil
}

// Place names a page of a PDF: by its printed label if that is set, or else by its number in the file.
type Place struct {
	Page  int
	Label string
}

const lockedReason = "pdftoppm takes a password only as an argument, which other users of the machine could see."
