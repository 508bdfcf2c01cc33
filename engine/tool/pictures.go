package tool

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"forage/engine"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/picture"
	"forage/providers/wire"
)

const (
	// maxPictureSide is the size past which models shrink a picture themselves.
	maxPictureSide = 1568
	// maxPictureBytes keeps one picture, and a reply of eight, well within what their APIs take.
	maxPictureBytes = 1 << 20

	takesNoPictures = "The current model takes no images, so no picture is attached."
)

// pictures gathers those of one reply.
type pictures struct {
	engine *engine.Engine
	call   Call
	// ofPDFs is the image argument.
	ofPDFs bool
	blocks []Content
}

func (p *pictures) attach(ctx context.Context, request engine.PictureRequest) (engine.Picture, error) {
	request.Box = image.Pt(maxPictureSide, maxPictureSide)
	drawn, err := p.engine.Picture(ctx, p.call.Caller, request)
	if err != nil {
		return drawn, err
	}
	file, mediaType, err := picture.Encode(drawn.Image, maxPictureBytes)
	if err == nil {
		p.blocks = append(p.blocks, Content{Type: "image", Data: file, MimeType: mediaType})
	}
	return drawn, err
}

// figureReply answers with a figure that is part of a page.
func (p *pictures) figureReply(ctx context.Context, request engine.FetchRequest) (reply, error) {
	answer := reply{text: takesNoPictures, summary: "A figure", details: Details{"url": request.URL}}
	if p.call.TextOnly {
		return answer, nil
	}
	figure := engine.PictureRequest{URL: request.URL, Providers: request.Providers, Fresh: request.Fresh}
	drawn, err := p.attach(ctx, figure)
	if err == nil {
		answer.text, answer.pictures = describe(drawn, "The figure"), p.blocks
	}
	return answer, err
}

// pageReply answers with a page of a PDF alone. Its text is not read, which for a scan would be slow or fail.
// isPDF is false if the call is to be an ordinary fetch after all.
func (p *pictures) pageReply(ctx context.Context, request engine.FetchRequest) (_ reply, isPDF bool, _ error) {
	address, err := wire.ParseURL(request.URL)
	_, namesPage := engine.PlaceIn(request.URL)
	if err != nil || !namesPage && !strings.HasSuffix(address.Path, ".pdf") {
		return reply{}, false, nil
	}
	return p.drawnPage(ctx, address.String(), request)
}

// readsLocally is false for a call that names only hosted providers, and so does not let this machine ask the site.
func readsLocally(request engine.FetchRequest) bool {
	return len(request.Providers) == 0 || slices.ContainsFunc(request.Providers, func(name string) bool {
		return slices.Contains([]string{engine.Auto, "direct", "browser"}, strings.ToLower(name))
	})
}

// drawnPage is pageReply for any address.
func (p *pictures) drawnPage(
	ctx context.Context, address string, request engine.FetchRequest,
) (_ reply, isPDF bool, _ error) {
	if !p.ofPDFs || p.call.TextOnly || !readsLocally(request) {
		return reply{}, false, nil
	}
	details := Details{"url": address}
	drawn, err := p.attach(ctx, engine.PictureRequest{URL: address, Fresh: request.Fresh})
	if errors.Is(err, engine.ErrNoPicture) || err == nil && drawn.Pages == 0 {
		p.blocks = nil
		return reply{}, false, nil
	}
	if err != nil {
		return reply{details: details}, true, err
	}
	details["page"], details["totalPages"] = drawn.Page, drawn.Pages
	return reply{
		text:    "**URL:** " + shorten(address, minShareBytes) + "\n\n" + describe(drawn, "The picture"),
		summary: fmt.Sprintf("Page %d of %d, as a picture", drawn.Page, drawn.Pages), details: details, pictures: p.blocks,
	}, true, nil
}

// add attaches the picture that a fetched page is, and says in a note what became of it.
func (p *pictures) add(ctx context.Context, report *engine.FetchReport, several bool) {
	at := slices.IndexFunc(report.Outcomes, func(o engine.Outcome[providers.Page]) bool {
		return o.OK() && (picture.IsType(o.Value.ContentType) || p.ofPDFs && o.Value.ContentType == "application/pdf")
	})
	var note string
	switch {
	case at < 0 && !p.ofPDFs:
		return
	case at < 0:
		at = slices.IndexFunc(report.Outcomes, engine.Outcome[providers.Page].OK)
		note = "image is for a page of a PDF, so this is the text. To see a figure, fetch its own URL."
	case p.call.TextOnly:
		note = takesNoPictures
	default:
		name := "The picture"
		if several {
			name = fmt.Sprintf("Picture %d of this reply", len(p.blocks)+1)
		}
		drawn, err := p.attach(ctx, engine.PictureRequest{URL: report.URL, On: &report.Outcomes[at].Value})
		if err != nil {
			note = "No picture is attached. " + wire.AsError(err).Message
		} else {
			note = describe(drawn, name)
		}
	}
	report.Outcomes[at].Notes = append(slices.Clip(report.Outcomes[at].Notes), note)
}

func describe(drawn engine.Picture, name string) string {
	size := drawn.Image.Bounds().Size()
	switch {
	case drawn.Label != "":
		return fmt.Sprintf("%s is page %d of %d, printed %q.", name, drawn.Page, drawn.Pages, clean.Cut(drawn.Label, 20))
	case drawn.Pages > 0:
		return fmt.Sprintf("%s is page %d of %d.", name, drawn.Page, drawn.Pages)
	case size != drawn.Size:
		return fmt.Sprintf("%s is attached, scaled to %d × %d.", name, size.X, size.Y)
	}
	return name + " is attached."
}
