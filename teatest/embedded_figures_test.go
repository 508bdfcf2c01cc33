package teatest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"regexp"
	"strings"
	"testing"
)

const (
	tideProse = "<p>The tide turns twice a day, as the moon and the sun pull on the sea, and the figure shows how."
	diagram   = `<svg viewBox="0 0 200 100"><title>Tides</title><rect class="sea" width="200" height="100"/>` +
		`<line x1="0" y1="90" x2="9" y2="90" inkscape:label="a"/><text x="5" y="20">High water&nbsp;</text></svg>`
)

var figureTarget = regexp.MustCompile(`!\[[^]]*\]\((#figure=\w+)\)`)

func (w *world) figuresOf(url string) (addresses []string) {
	for _, match := range figureTarget.FindAllStringSubmatch(w.tool("fetch", object{"url": url}).text(), -1) {
		addresses = append(addresses, url+match[1])
	}
	return addresses
}

func TestAPictureWrittenOutInAPageIsAFigure(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	encoded := base64.StdEncoding.EncodeToString([]byte(transparentPNG(600, 400)))
	large := "data:image/png;base64," + encoded
	icon := "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(transparentPNG(16, 16)))
	avatar := "data:image/svg+xml," + strings.Repeat("%20", 200) + "<svg><text>T</text></svg>"
	notebook := `{"nbformat":4,"cells":[{"cell_type":"code","source":"plot()","outputs":[{"data":{"image/png":"` +
		encoded + `"}}]}]}`
	site := w.web.Site
	for _, url := range []string{
		site.Serve("/a", "text/html", tideProse+`<p><img src="`+large+`"><img src="`+icon+`">`+
			`<img alt="Tom" src="`+avatar+`">`+tideProse),
		site.Serve("/a.md", "text/markdown", "Tides\n\n![A chart]("+large+") ![]("+icon+")"),
		site.Serve("/a.ipynb", "application/json", notebook),
	} {
		figures := w.figuresOf(url)
		if len(figures) != 1 {
			t.Fatalf("%s has the figures %v", url, figures)
		}
		w.expectPictures(w.tool("fetch", object{"url": figures[0]}), "(600,400)")
	}
	figure := w.figuresOf(site.Serve("/b", "text/html", tideProse+`<p><img src="`+large+`">`+tideProse))[0]
	site.Serve("/b", "text/html", tideProse)
	w.expectPictures(w.tool("fetch", object{"url": figure}), "", "no longer has this figure")
}

func TestADrawingInAPageIsAFigure(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.useBrowser()
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	icon := `<svg viewBox="0 0 512 512"><path d="M0 0h9v9z"/></svg>`
	painted := strings.Replace(diagram, `class="sea"`, `fill="blue"`, 1)
	for _, url := range []string{
		w.web.Site.Serve("/served", "text/html", tideProse+"</p>"+icon+painted+tideProse),
		w.web.Site.Serve("/built", "text/html", `<style>.sea{fill:blue}</style><div id="app"></div><script>app.innerHTML = '`+
			tideProse+"</p>"+icon+diagram+tideProse+`'</script>`),
	} {
		contains(t, w.tool("fetch", object{"url": url}).text(), "![Tides](#figure=", "High water")
		figures := w.figuresOf(url)
		if len(figures) != 1 {
			t.Fatalf("%s has the figures %v", url, figures)
		}
		result := w.tool("fetch", object{"url": figures[0]})
		w.expectPictures(result, "(1568,784)")
		drawn, _, _ := image.Decode(bytes.NewReader(result.Content[1].Data))
		if got := color.RGBAModel.Convert(drawn.At(1000, 500)); got != (color.RGBA{B: 255, A: 255}) {
			t.Errorf("%s: the sea is %v", url, got)
		}
	}
}
