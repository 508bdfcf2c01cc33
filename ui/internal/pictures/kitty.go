package pictures

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
)

const (
	// maxCells is how many rows and columns a placeholder can name.
	maxCells = 297
	// An image's id is a colour of the 256, which tmux passes on unchanged, and a high byte.
	firstColor, colors = 16, 240
	// quiet has the terminal send no reply, which would be read as keys.
	quiet = 2
)

// placeholders sends a picture to the terminal, and draws the characters that stand for its cells.
type placeholders struct {
	terminal *Terminal
	// cell is in pixels.
	cell image.Point
}

func (p placeholders) box(room image.Point) image.Point {
	return image.Pt(min(cmp.Or(room.X, maxCells), maxCells)*p.cell.X, min(cmp.Or(room.Y, maxCells), maxCells)*p.cell.Y)
}

func (p placeholders) draw(ctx context.Context, source *image.RGBA, _ image.Point) Picture {
	size := source.Rect.Size().Add(p.cell).Sub(image.Pt(1, 1))
	cells := image.Pt(size.X/p.cell.X, size.Y/p.cell.Y)
	// The terminal would blur a picture by stretching it to whole cells.
	padded := image.NewRGBA(image.Rect(0, 0, cells.X*p.cell.X, cells.Y*p.cell.Y))
	draw.Draw(padded, source.Rect, source, image.Point{}, draw.Src)
	id, err := p.terminal.send(ctx, padded, cells)
	if err != nil {
		return Picture{Err: err}
	}
	drawn := Picture{Width: cells.X, id: id, size: len(padded.Pix)}
	for y := range cells.Y {
		var line strings.Builder
		line.WriteString(ansi.Style{}.ForegroundColor(ansi.IndexedColor(id)).String())
		for x := range cells.X {
			cell := []rune{kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(x), kitty.Diacritic(id >> 24)}
			line.WriteString(string(cell))
		}
		drawn.Lines = append(drawn.Lines, line.String()+ansi.ResetStyle)
	}
	return drawn
}

// send gives the terminal a picture to show wherever its placeholders are.
func (t *Terminal) send(ctx context.Context, picture image.Image, cells image.Point) (id int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	id = t.unusedID()
	if id == 0 {
		return 0, errors.New("The terminal holds too many pictures.")
	}
	t.held[id] = true
	// Each chunk is one write, so it never lands inside a frame, and frames go out between them.
	return id, kitty.EncodeGraphics(t.out, picture, &kitty.Options{
		Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, ID: id, Quite: quiet,
		VirtualPlacement: true, Columns: cells.X, Rows: cells.Y, Chunk: true, ChunkFormatter: t.wrap,
	})
}

// unusedID takes the ids in turn, so that a new picture's lines differ from those of the one that it replaces.
func (t *Terminal) unusedID() int {
	for range colors {
		t.turn = (t.turn + 1) % colors
		if id := t.highByte<<24 | (firstColor + t.turn); !t.held[id] {
			return id
		}
	}
	return 0
}

func (t *Terminal) wrap(sequence string) string {
	if t.inTmux() {
		return ansi.TmuxPassthrough(sequence)
	}
	return sequence
}

func (t *Terminal) free(id int) tea.Cmd {
	if id == 0 {
		return nil
	}
	return func() tea.Msg {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.delete(id)
		return nil
	}
}

func (t *Terminal) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id := range t.held {
		t.delete(id)
	}
}

func (t *Terminal) delete(id int) {
	if t.held[id] {
		options := kitty.Options{Action: kitty.Delete, Delete: kitty.DeleteID, DeleteResources: true, ID: id, Quite: quiet}
		_, _ = io.WriteString(t.out, t.wrap(ansi.KittyGraphics(nil, options.Options()...)))
		delete(t.held, id)
	}
}
