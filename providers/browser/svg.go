package browser

import (
	"context"
	"encoding/base64"
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"forage/providers/wire"
)

// drawScript shows an SVG as an image, in which a browser runs no script and loads nothing.
// It gives the size, which is zero for a broken one.
const drawScript = `(async (source, longestSide) => {
	const image = new Image();
	image.src = "data:image/svg+xml;base64," + source;
	try { await image.decode(); } catch { return [0, 0]; }
	const [width, height] = [image.naturalWidth || 300, image.naturalHeight || 150];
	const scale = longestSide / Math.max(width, height);
	[image.width, image.height] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
	image.style = "position:fixed;left:0;top:0";
	document.body.append(image);
	return [image.width, image.height];
})(%q, %d)`

// RenderSVG draws an SVG on white as a PNG whose longer side is longestSide pixels, with no network and no scripts.
func (b *Browser) RenderSVG(ctx context.Context, svg []byte, longestSide int) (png []byte, err error) {
	if len(svg) > wire.MaxBody {
		return nil, wire.Fail(wire.Refused, "This SVG is over the %d MiB limit.", wire.MaxBody>>20)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wire.Deadline, wire.TimeLimit(wire.Deadline))
	defer cancel()
	err = b.use(ctx, func(p *process) error {
		png, err = draw(ctx, p, svg, longestSide)
		return err
	})
	return png, err
}

func draw(ctx context.Context, p *process, svg []byte, longestSide int) ([]byte, error) {
	tab, err := openTab(ctx, p)
	if err != nil {
		return nil, err
	}
	defer tab.close()
	var size [2]int64
	script := fmt.Sprintf(drawScript, base64.StdEncoding.EncodeToString(svg), longestSide)
	if err := tab.evaluate(0, script, &size); err != nil {
		return nil, err
	}
	if size[0] == 0 {
		return nil, wire.Fail(wire.Unknown, "This SVG is damaged, and cannot be drawn.")
	}
	must(tab, emulation.SetDeviceMetricsOverride,
		emulation.SetDeviceMetricsOverrideParams{Width: size[0], Height: size[1], DeviceScaleFactor: 1})
	shot, err := call(tab, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	return shot.Data, err
}
