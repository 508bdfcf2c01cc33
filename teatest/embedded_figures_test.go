package teatest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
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
		site.Serve("/based", "text/html", `<base href="/other/">`+tideProse+`<p><img src="`+large+`">`+tideProse),
		site.Serve("/a.md", "text/markdown", "Tides\n\n![A chart]("+large+") ![]("+icon+")"),
		site.Serve("/a.ipynb", "application/json", notebook),
	} {
		figures := w.figuresOf(url)
		if len(figures) != 1 {
			t.Fatalf("%s has the figures %v", url, figures)
		}
		w.expectPictures(w.tool("fetch", object{"url": figures[0]}), "(600,400)")
	}
	contains(t, w.succeed("fetch", site.Serve("/b.md", "text/markdown", "![A][a]\n\n[a]: <"+large+">")), "#figure=")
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
	painted := `<svg hidden><rect id="sea" width="200" height="100" fill="blue"/></svg>` +
		strings.Replace(diagram, `rect class="sea"`, `use href="#sea"`, 1)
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
	scripted := w.web.Site.Serve("/quiet", "text/html", tideProse+`<script>fetch("/ran")</script>`)
	w.expectPictures(w.tool("fetch", directFetch(scripted+"#figure=0")), "", "no longer has this figure")
	excludes(t, fmt.Sprint(w.web.Site.Visits()), "/ran")
}

func TestEachDrawingHasANameOfItsOwnThatOutlastsItsIDs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	drawings := func(id string) (names []string) {
		page := tideProse + "</p>"
		for _, bar := range []string{`height="10"`, `height="20"`, `height="20" fill="red"`} {
			page += `<figure><svg id="` + id + `" viewBox="0 0 200 100"><rect ` + bar + `/></svg></figure>`
		}
		hidden := `<figure><svg style="display:none" viewBox="0 0 200 100"><rect height="5"/></svg></figure>`
		for _, address := range w.figuresOf(w.web.Site.Serve("/"+id, "text/html", page+hidden+tideProse)) {
			names = append(names, address[strings.IndexByte(address, '#'):])
		}
		return names
	}
	if first, second := drawings("chart-1700"), drawings("chart-1800"); len(first) != 3 || !slices.Equal(first, second) {
		t.Errorf("%v, and then %v", first, second)
	}
}
