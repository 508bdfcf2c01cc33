package engine

import (
	"cmp"
	"context"
	"image"
	"net/url"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/picture"
	"forage/providers/wire"
)

const (
	pdfType = "application/pdf"
	// maxDrawing is how many pictures are decoded at once. One may take hundreds of megabytes.
	maxDrawing = 2
	// maxSVGSide bounds the picture of an SVG, in pixels.
	maxSVGSide = 4096
)

var drawing = make(chan struct{}, maxDrawing)

// ErrNoPicture is Picture's failure for an address that holds something else, such as a web page.
var ErrNoPicture = &wire.Error{
	Kind: wire.Refused, Message: "This is not a PNG, JPEG, GIF, WebP or SVG picture, nor a PDF. Open it in a browser.",
}

// PictureRequest asks for an image, a figure of a page, or a page of a PDF.
type PictureRequest struct {
	// URL is an image's or a PDF's, or a page's with #figure=NAME.
	// A PDF's page is its #page=N or #label=L, or else the first.
	URL string
	// On is the page that has the figure, or the fetched image or PDF itself. Its address rules then apply.
	On *providers.Page
	// Origin says what the URL may lead to, if On is nil.
	Origin Origin
	// Box bounds the size in pixels; a side that is zero sets no bound. An image is only ever shrunk to fit,
	// and an SVG or a PDF's page is drawn as large as fits.
	Box image.Point
	// Providers, as in a fetch, say whether the browser may read a page for its figure.
	Providers []string
	// Fresh downloads a PDF again.
	Fresh bool
}

// Picture is upright, and may be transparent.
type Picture struct {
	Image image.Image
	// Format is PNG, JPEG, GIF, WebP, SVG or PDF.
	Format string
	// Size is the image's own, before it was shrunk.
	Size image.Point
	// Page of Pages is the one that was drawn of a PDF. Label is what is printed on it, if that is not its number.
	Page, Pages int
	Label       string
	// File is what it was decoded from. It must not be changed.
	File []byte
}

// Picture gets a picture. No hosted provider is asked, and the library keeps nothing of it.
// Errors are *wire.Error, or the context's.
func (e *Engine) Picture(ctx context.Context, caller Caller, request PictureRequest) (Picture, error) {
	setup, err := e.Setup()
	if err != nil {
		return Picture{}, err
	}
	file, err := e.pictureFile(ctx, caller, setup, request)
	if err != nil {
		return Picture{}, err
	}
	select {
	case drawing <- struct{}{}:
	case <-ctx.Done():
		return Picture{}, ctx.Err()
	}
	// A decoder cannot be interrupted, so a cancelled call leaves it behind, still holding its turn.
	var drawn Picture
	done := make(chan error, 1)
	go func() {
		defer func() { <-drawing }()
		done <- recovering(func() (err error) {
			drawn, err = e.draw(ctx, file, request)
			return err
		})
	}()
	select {
	case err := <-done:
		drawn.File = file
		return drawn, err
	case <-ctx.Done():
		return Picture{}, ctx.Err()
	}
}

func (e *Engine) draw(ctx context.Context, file []byte, request PictureRequest) (Picture, error) {
	switch kind := picture.TypeOf(file); {
	case kind == pdfType:
		place, _ := PlaceIn(request.URL)
		page, err := direct.DrawPage(ctx, e.env, file, place, request.Box)
		if err != nil {
			return Picture{}, err
		}
		return Picture{
			Image: page.Image, Format: "PDF", Size: page.Image.Bounds().Size(),
			Page: page.Page, Pages: page.Pages, Label: page.Label,
		}, nil
	case kind == picture.SVGType:
		side := cmp.Or(max(request.Box.X, request.Box.Y), maxSVGSide)
		png, err := e.browser.RenderSVG(ctx, file, min(side, maxSVGSide))
		if err != nil {
			return Picture{}, err
		}
		decoded, header, err := picture.Decode(png, request.Box)
		return Picture{Image: decoded, Format: "SVG", Size: header.Size}, err
	case picture.IsType(kind):
		decoded, header, err := picture.Decode(file, request.Box)
		return Picture{Image: decoded, Format: header.Format, Size: header.Size}, err
	}
	return Picture{}, ErrNoPicture
}

// PlaceIn is the page of a PDF that an address's fragment names, or else the first.
func PlaceIn(address string) (place direct.Place, named bool) {
	_, fragment, _ := strings.Cut(address, "#")
	parameters, _ := url.ParseQuery(fragment) // a viewer's "page=N&zoom=80"
	if number, err := strconv.Atoi(parameters.Get("page")); err == nil {
		return direct.Place{Page: number}, true
	}
	place = direct.Place{Page: 1, Label: cmp.Or(parameters.Get("label"), parameters.Get("page"))}
	return place, place.Label != ""
}

// pictureFile finds the bytes, under the address rules of the caller and of the page.
func (e *Engine) pictureFile(ctx context.Context, caller Caller, setup Setup, request PictureRequest) ([]byte, error) {
	policy, mayBeFile := request.rules(caller, setup)
	target := providers.Target{Policy: policy, Fresh: request.Fresh}
	address, figure, isEmbedded := picture.FigureIn(request.URL)
	// A figure's target takes the place of a route such as #/guide, which its page's own address still has.
	if isEmbedded && request.On != nil && strings.HasPrefix(request.On.URL, address+"#") {
		address = request.On.URL
	}
	var err error
	switch {
	case request.On != nil && request.On.Original != nil:
		return request.On.Original, nil
	case !namesFile(address):
		target.URL, err = wire.ParseURL(address)
	case mayBeFile:
		target.URL, err = parseFileURL(address)
	default:
		err = errNoFiles
	}
	if err != nil {
		return nil, Invalid(err)
	}
	target.URL = withoutPlace(target.URL)
	if isEmbedded {
		if file := e.held.get(target, caller, setup.Config).Figures[figure]; file != nil {
			return file, nil
		}
		return e.readFigure(ctx, setup, request.Providers, target, figure)
	}
	if page := e.held.get(target, caller, setup.Config); page.Original != nil {
		return page.Original, nil
	}
	page, err := direct.Original(ctx, setup.visitor(), target)
	if err != nil {
		return nil, err
	}
	e.held.hold(target.URL, page)
	return page.Original, nil
}

// rules lets a figure be private only if its page is, and a file only if its page is one.
func (r PictureRequest) rules(caller Caller, setup Setup) (policy wire.Policy, mayBeFile bool) {
	policy = caller.policy(setup.Config)
	switch {
	case r.On == nil && r.Origin != WebResult:
		return policy, r.Origin == Typed && !caller.Agent
	case r.On == nil:
	case providers.IsFileURL(r.On.URL):
		// On Windows, merely asking for a file of another machine's share would sign in to it.
		return policy, !caller.Agent && (!isOnShare(r.URL) || isOnShare(r.On.URL))
	case strings.HasPrefix(r.On.URL, "http") && isAtPrivateAddress(r.On.URL, r.On.Audience):
		return policy, false
	}
	return policy.FromPublicPage(), false
}

func isOnShare(address string) bool {
	u, err := url.Parse(address)
	return err != nil || strings.HasPrefix(strings.ReplaceAll(u.Path, `\`, "/"), "//")
}
