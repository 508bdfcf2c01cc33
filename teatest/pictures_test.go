package teatest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"forage/teatest/fake"
)

func transparentPNG(width, height int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, width, height)))
	return file.String()
}

// pictureSizes decodes each block after the text.
func (r toolResult) pictureSizes() string {
	var sizes []string
	for _, block := range r.Content[1:] {
		picture, format, err := image.Decode(bytes.NewReader(block.Data))
		if err != nil || block.Type != "image" || block.MimeType != "image/"+format {
			return "a bad block"
		}
		sizes = append(sizes, picture.Bounds().Size().String())
	}
	return strings.Join(sizes, " ")
}

func (w *world) expectPictures(result toolResult, sizes string, says ...string) {
	w.t.Helper()
	contains(w.t, result.text(), says...)
	if got := result.pictureSizes(); got != sizes {
		w.t.Errorf("pictures %q, want %q, with:\n%s", got, sizes, result.text())
	}
}

func TestAnAgentGetsAnImageAsAPicture(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	site := w.web.Site
	large, small := site.Serve("/a.png", "image/png", transparentPNG(2000, 500)),
		site.Serve("/b", "application/octet-stream", transparentPNG(30, 20))
	w.expectPictures(w.tool("fetch", object{"url": large}), "", "FAILED: [refused]")
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	w.expectPictures(w.tool("fetch", object{"url": large}), "(1568,392)", "2000 × 500", "scaled to 1568 × 392")
	if visits := site.Visits(); len(visits) != 1 {
		t.Errorf("downloads: %v", visits)
	}
	page := site.Serve("/c", "text/html", "<p>The tide turns twice a day.")
	w.expectPictures(w.tool("fetch", object{"urls": []string{small, page, large}}), "(30,20) (1568,392)",
		"Picture 2 of this reply", "twice a day")
	w.expectPictures(w.tool("fetch", object{"url": page + "#page=2", "image": true}), "", "twice a day", "its own URL")
	w.expectPictures(w.resident().call("fetch", object{"url": small}, object{"textOnly": true}), "", "takes no images")

	_, result := w.mcp(nil, "").call("fetch", object{"url": small})
	block, _ := result.Content[len(result.Content)-1].(*mcp.ImageContent)
	if block == nil || block.MIMEType != "image/png" {
		t.Fatalf("MCP: %v", result.Content)
	}
	picture, _ := png.Decode(bytes.NewReader(block.Data))
	if red, _, _, _ := picture.At(0, 0).RGBA(); red != 0xffff {
		t.Error("what is transparent is not white")
	}
}

const drawing = `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">` +
	`<style>text{fill:red}</style><text y="20">High <tspan>tide</tspan><tspan x="0" y="40">at noon</tspan></text>` +
	`<g display="none"><text>Unseen</text></g><path d="M0 0 PATH"/></svg>`

func TestAnSVGGivesItsText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1", "FORAGE_CHROME="+filepath.Join(w.home, "absent"))
	small := w.web.Site.Serve("/a.svg", "image/svg+xml", drawing)
	w.expectPictures(w.tool("fetch", object{"url": small}), "", "```\nHigh tide at noon\n```", "```xml\n<?xml",
		"No picture is attached.", "FORAGE_CHROME")
	large := w.web.Site.Serve("/b", "text/xml", strings.Replace(drawing, "PATH", strings.Repeat("L1 1 ", 9000), 1))
	text := w.tool("fetch", object{"url": large}).text()
	contains(t, text, "High tide at noon", "Left out: the SVG's source")
	excludes(t, text, "Unseen", "L1 1")
}

func TestAnSVGIsDrawnWhereThereIsABrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.useBrowser()
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	url := w.web.Site.Serve("/a.svg", "image/svg+xml", drawing)
	w.expectPictures(w.tool("fetch", object{"url": url}), "(1568,784)", "High tide at noon")
}

func TestAnAgentSeesAPageOfAPDF(t *testing.T) {
	t.Parallel()
	need(t, "pdftoppm")
	w := newWorld(t)
	file := fake.PDF{
		Catalog: "/PageLabels<</Nums[0<</S/r>>]>>", Page: "/Rotate 90",
		Pages: []string{fake.PDFText("White"), "0 0 612 792 re f"},
	}
	url := w.public(w.web.Site.Serve("/a", "application/pdf", string(file.Bytes())))
	resident := w.resident()
	contains(t, resident.call("fetch", object{"url": url}).text(), "White")
	for fragment, isWhite := range map[string]bool{"#page=1": true, "#page=2": false, "#page=ii": false, "": true} {
		result := resident.call("fetch", object{"url": url + fragment, "image": true})
		w.expectPictures(result, "(1568,1212)", "of 2, printed")
		picture, _, _ := image.Decode(bytes.NewReader(result.Content[1].Data))
		if red, _, _, _ := picture.At(9, 9).RGBA(); (red > 0) != isWhite {
			t.Errorf("%q gave the other page", fragment)
		}
	}
	w.expectPictures(resident.call("fetch", object{"url": url + "#page=3", "image": true}), "", "[not_found]", "1 to 2")
	if visits := w.web.Site.Visits(); len(visits) != 1 {
		t.Errorf("downloads: %v", visits)
	}
	w.setenv("PATH=" + w.home)
	w.expectPictures(w.tool("fetch", object{"url": url + "#page=1", "image": true}), "", "FAILED", "Install pdftoppm")
}

func TestPiGivesAPictureOnlyToAModelThatTakesOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	p := w.pi()
	fetch := fake.Call("fetch", marshal(t, object{"url": w.web.Site.Serve("/a.png", "image/png", transparentPNG(30, 20))}))
	w.expectPictures(p.prompt(fetch).result(0), "", "takes no images")
	w.write(filepath.Join(w.agentDir(), "models.json"),
		strings.Replace(p.model.Config(), `"id":"m"`, `"id":"m","input":["text","image"]`, 1))
	result := p.prompt(fetch).result(0)
	w.expectPictures(result, "(30,20)")
	contains(t, string(p.lastRequest().Body),
		"data:image/png;base64,"+base64.StdEncoding.EncodeToString(result.Content[1].Data))
}
