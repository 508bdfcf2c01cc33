package browser

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/ui/internal/panetest"
	"forage/ui/internal/pictures"
	"forage/ui/internal/widgets"
)

// drawn is how a row of the white test picture looks without colour.
const drawn = "████████"

// illustrated is a browser whose pictures come once its gate is open.
type illustrated struct {
	*panetest.Loop
	browser *Browser
	gallery *pictures.Gallery
	frame   widgets.Box
	gate    chan struct{}

	mu    sync.Mutex
	asked []string
}

func illustrate(t *testing.T, name, text string) *illustrated {
	p := &illustrated{gate: make(chan struct{}), frame: widgets.Box{Width: 80, Height: 16}}
	p.gallery = pictures.New(p.picture, new(pictures.Terminal))
	t.Cleanup(p.gallery.Close)
	loader := &textLoader{texts: map[string]string{site + name: text}}
	p.browser = New(&Web{Engine: panetest.Engine(t), Pictures: p.gallery}, loader)
	p.Loop = panetest.New(t, func(msg tea.Msg) tea.Cmd {
		loaded := p.gallery.Update(msg)
		cmd, _ := p.browser.Update(msg)
		return tea.Batch(loaded, cmd, p.browser.Show(p.frame), p.gallery.Work())
	}, func() string { return p.browser.View(true) + "\n" + p.browser.Status() })
	p.Run(p.browser.Load(Destination{URL: site + name}))
	return p
}

func (p *illustrated) picture(ctx context.Context, request engine.PictureRequest) (engine.Picture, error) {
	if request.On.Original == nil {
		p.mu.Lock()
		p.asked = append(p.asked, strings.TrimPrefix(request.URL, site))
		p.mu.Unlock()
	}
	select {
	case <-p.gate:
	case <-ctx.Done():
	}
	if strings.Contains(request.URL, "gone") {
		return engine.Picture{}, errors.New("It is \x1b]0;x\agone.")
	}
	white := image.NewRGBA(image.Rect(0, 0, 20, 6))
	draw.Draw(white, white.Rect, image.White, image.Point{}, draw.Src)
	return engine.Picture{Image: white, File: []byte("file")}, nil
}

func (p *illustrated) fetched(t *testing.T, want ...string) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Equal(p.asked, want) {
		t.Errorf("fetched %q, want %q", p.asked, want)
	}
}

func (p *illustrated) rowOf(text string) int {
	before, _, _ := strings.Cut(p.Screen(), text)
	return strings.Count(before, "\n")
}

func (p *illustrated) lose(text string) {
	p.Until("the end of "+text, func() bool { return !strings.Contains(p.Screen(), text) })
}

func TestEnterShowsOnlyThatFigureAndAResizeFetchesNothing(t *testing.T) {
	p := illustrate(t, "a", "Text.\n\n![](one.png)\n\n[![Two](two.png)](/next)")
	close(p.gate)
	p.See("Image: one.png", "Image: Two")
	p.fetched(t)
	p.Press("2", "enter")
	p.See(drawn)
	p.frame.Width = 60
	p.Send(tea.WindowSizeMsg{})
	p.See(drawn)
	p.fetched(t, "two.png")
	p.Press("enter")
	p.lose(drawn)
	p.Press("tab")
	p.See(site + "next")
}

func TestOneKeyShowsAndHidesAllPicturesAndAFailureSaysWhy(t *testing.T) {
	p := illustrate(t, "a", "![](one.png)\n\n| A |\n|---|\n| ![Lost](gone.png) |\n\nThe end.")
	close(p.gate)
	p.See("The end.")
	p.Press("I")
	p.See(drawn, "gone.", "The end.")
	if view := p.browser.View(true); strings.Contains(view, "\x1b]") {
		t.Errorf("a failure's escape reached the screen: %q", view)
	}
	p.Press("I")
	p.lose(drawn)
}

func TestTheSettingLoadsOnlyThePicturesNearTheView(t *testing.T) {
	p := illustrate(t, "a", "![](one.png)\n\n"+paragraphs(200)+"![](far.png)")
	p.gallery.Always = true
	close(p.gate)
	p.See(drawn, "Paragraph 1 ")
	p.fetched(t, "one.png")
}

func TestAnImagesOwnPageShowsItUnasked(t *testing.T) {
	p := illustrate(t, "avatar.png", "![avatar.png]("+site+"avatar.png)\n\nPNG picture.")
	close(p.gate)
	p.See(drawn, "PNG picture.")
}

func TestTextStaysOnItsRowWhenAPictureComes(t *testing.T) {
	for _, after := range []int{1, 40} {
		for _, scrolled := range []int{0, 4, 9} {
			above := strings.Repeat("Above.\n\n", 20)
			p := illustrate(t, "a", above+"Before.\n\n![](one.png)\n\n"+paragraphs(after))
			p.See("Above.")
			p.Run(p.browser.Reader().ScrollTo(len(above)))
			p.See("Before.")
			p.Press("I")
			p.See("Loading the picture")
			p.Run(p.browser.Reader().ScrollTo(len(above)))
			p.Type(strings.Repeat("j", scrolled))
			text := "Paragraph 0"
			if scrolled == 0 {
				text = "Before."
			}
			p.See(text)
			row := p.rowOf(text)
			close(p.gate)
			p.lose("┊")
			if now := p.rowOf(text); now != row {
				t.Errorf("scrolled by %d, %q went from row %d to %d:\n%s", scrolled, text, row, now, p.Screen())
			}
		}
	}
}

func TestAPDFsPagesTurnAsPicturesAndTheTextKeepsItsPlace(t *testing.T) {
	p := illustrate(t, "a.pdf", "<!-- page 1 -->\n\n"+paragraphs(30)+"<!-- page 2 -->\n\nSecond.\n\n"+paragraphs(30))
	close(p.gate)
	p.See("Paragraph 0")
	p.Type("jjjj")
	const row = 5
	p.Until("four rows less", func() bool { return p.rowOf("Paragraph 4") == row })
	p.Press("V")
	p.See(drawn, "page 1 of 2")
	p.Press("right", "right")
	p.See(drawn, "page 2 of 2")
	p.fetched(t, "a.pdf#page=1", "a.pdf#page=2")
	p.Press("esc")
	p.See("page 1 of 2")
	if now := p.rowOf("Paragraph 4"); now != row {
		t.Errorf("the text went from row %d to %d", row, now)
	}
}

func TestTheViewerOfTheSystemGetsACopyOfALocalPicture(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs cp")
	}
	seen := filepath.Join(t.TempDir(), "seen")
	t.Setenv("BROWSER", "cp %s "+seen)
	p := illustrate(t, "a", "![](file:///one.png)")
	close(p.gate)
	p.See("one.png")
	p.Press("tab", "o")
	p.See("Opened")
	p.Until("a PNG", func() bool {
		file, _ := os.ReadFile(seen)
		return strings.HasPrefix(string(file), "\x89PNG")
	})
}
