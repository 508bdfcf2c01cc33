package pictures

import (
	"context"
	"image"
	"image/png"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

// Export writes a picture to a private PNG file, which lasts until Close, and passes its path to then.
// A page could name any file, so the system's viewer is never given the original.
func (g *Gallery) Export(request Request, then func(path string) tea.Msg) tea.Cmd {
	const longestSide = 3000
	if g.copies == "" {
		folder, err := os.MkdirTemp("", "forage-pictures-")
		if err != nil {
			return pane.Fail("The picture was not opened: %w", err)
		}
		g.copies = folder
	}
	folder, whole := g.copies, g.engineRequest(request)
	whole.Box = image.Pt(longestSide, longestSide)
	return func() tea.Msg {
		got, err := g.source(context.Background(), whole)
		if err != nil {
			return pane.Failure(err)
		}
		path, err := writePNG(folder, opaque(got.Image))
		if err != nil {
			return pane.Fail("The picture was not opened: %w", err)()
		}
		return then(path)
	}
}

func writePNG(folder string, picture image.Image) (path string, err error) {
	file, err := os.CreateTemp(folder, "*.png")
	if err != nil {
		return "", err
	}
	if err := png.Encode(file, picture); err != nil {
		_ = file.Close()
		return "", err
	}
	return file.Name(), file.Close()
}

// Close ends the loads, and removes the exported files and the terminal's copies.
// Kitty keeps those by screen, so the app must still be on its own.
func (g *Gallery) Close() {
	for _, e := range g.entries {
		e.stop()
	}
	g.terminal.close()
	if g.copies != "" {
		_ = os.RemoveAll(g.copies)
	}
}
