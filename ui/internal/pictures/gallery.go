// Package pictures loads the pictures that readers have in view, and draws them as rows of text.
package pictures

import (
	"context"
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
)

const (
	maxLoading = 4
	// Beyond these, the pictures seen longest ago are dropped. The bytes include what the terminal holds.
	maxKept, maxKeptBytes = 200, 128 << 20
	// maxKeptFile is the largest file that is kept to be drawn at another size.
	maxKeptFile = 10 << 20
)

// Source gets a picture, as the engine does.
type Source func(context.Context, engine.PictureRequest) (engine.Picture, error)

// Request is a picture at one size.
type Request struct {
	URL string
	// Page and Audience are those of the page that has the picture, whose address rules apply.
	Page     string
	Audience wire.Audience
	// Room is in cells. A side that is zero sets no bound.
	Room image.Point
}

// Picture is the outcome of a request: lines of one width, or an error. It has neither while it loads.
type Picture struct {
	Lines []string
	Width int
	Err   error
	// Pages is how many a PDF has.
	Pages int

	// id is the terminal's for its copy, or 0. size is the bytes that the drawing takes, here and there.
	id, size int
	file     []byte
}

func (p Picture) Loading() bool { return p.Lines == nil && p.Err == nil }

type entry struct {
	Request
	Picture
	// cancel is set while it loads.
	cancel context.CancelFunc
}

// Gallery holds the pictures of every reader. Only the update loop uses it: after each message the readers
// in view say what they Want, and then the root model calls Work.
type Gallery struct {
	// Always is the setting that shows pictures unasked.
	Always bool

	source   Source
	terminal *Terminal
	// entries are in the order in which they were last wanted.
	entries      []*entry
	inView, near []Request
	version      int
	// copies is the folder of the files that the system's viewer was given.
	copies string
}

func New(source Source, terminal *Terminal) *Gallery {
	return &Gallery{source: source, terminal: terminal}
}

// Version changes whenever Get may answer differently.
func (g *Gallery) Version() int { return g.version }

// Get starts nothing.
func (g *Gallery) Get(request Request) Picture {
	if i := g.find(request); i >= 0 {
		return g.entries[i].Picture
	}
	return Picture{}
}

func (g *Gallery) find(request Request) int {
	return slices.IndexFunc(g.entries, func(e *entry) bool { return e.Request == request })
}

// Want asks for pictures until the next Work.
func (g *Gallery) Want(inView, near []Request) {
	g.inView, g.near = append(g.inView, inView...), append(g.near, near...)
}

// Work loads the first few wanted pictures that are missing, and stops every other load.
func (g *Gallery) Work() tea.Cmd {
	wanted := slices.Concat(g.inView, g.near)
	g.inView, g.near = nil, nil
	var loading []*entry
	var cmds []tea.Cmd
	for _, request := range wanted {
		e := g.touch(request)
		if e.Loading() && len(loading) < maxLoading && !slices.Contains(loading, e) {
			loading = append(loading, e)
			cmds = append(cmds, g.load(e))
		}
	}
	for _, e := range g.entries {
		if !slices.Contains(loading, e) {
			e.stop()
		}
	}
	return tea.Batch(append(cmds, g.trim(wanted))...)
}

// touch makes a request's entry the latest.
func (g *Gallery) touch(request Request) *entry {
	e := &entry{Request: request}
	if i := g.find(request); i >= 0 {
		e = g.entries[i]
		g.entries = slices.Delete(g.entries, i, i+1)
	}
	g.entries = append(g.entries, e)
	return e
}

func (e *entry) stop() {
	if e.cancel != nil {
		e.cancel()
		e.cancel = nil
	}
}

func (g *Gallery) trim(wanted []Request) tea.Cmd {
	count, size := len(g.entries), 0
	for _, e := range g.entries {
		size += e.size + len(e.file)
	}
	return g.drop(func(e *entry) bool {
		if count <= maxKept && size <= maxKeptBytes || slices.Contains(wanted, e.Request) {
			return false
		}
		count, size = count-1, size-e.size-len(e.file)
		return true
	})
}

func (g *Gallery) drop(unwanted func(*entry) bool) tea.Cmd {
	var cmds []tea.Cmd
	g.entries = slices.DeleteFunc(g.entries, func(e *entry) bool {
		if !unwanted(e) {
			return false
		}
		cmds = append(cmds, g.erase(e))
		return true
	})
	return tea.Batch(cmds...)
}

// erase leaves an entry only its file.
func (g *Gallery) erase(e *entry) tea.Cmd {
	id := e.id
	e.stop()
	e.Picture = Picture{file: e.file}
	g.version++
	return g.terminal.free(id)
}

// Retry forgets the failures.
func (g *Gallery) Retry() tea.Cmd { return g.drop(func(e *entry) bool { return e.Err != nil }) }

// Forget drops the pictures of a page.
func (g *Gallery) Forget(page string) tea.Cmd {
	return g.drop(func(e *entry) bool { return e.Page == page })
}

type loadedMsg struct {
	ctx     context.Context
	entry   *entry
	picture Picture
}

func (g *Gallery) load(e *entry) tea.Cmd {
	if e.cancel != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	e.cancel = cancel
	request, room := g.engineRequest(e.Request), e.Room
	return func() tea.Msg { return loadedMsg{ctx, e, g.draw(ctx, request, room)} }
}

// engineRequest has the picture's file, if another size of it is here.
func (g *Gallery) engineRequest(request Request) engine.PictureRequest {
	page := &providers.Page{URL: request.Page, Audience: request.Audience}
	for _, e := range g.entries {
		if e.URL == request.URL && e.Page == request.Page && e.file != nil {
			page.Original = e.file
		}
	}
	return engine.PictureRequest{URL: request.URL, On: page}
}

func (g *Gallery) draw(ctx context.Context, request engine.PictureRequest, room image.Point) Picture {
	canvas := g.terminal.canvas()
	request.Box = canvas.box(room)
	got, err := g.source(ctx, request)
	if err != nil {
		return Picture{Err: err}
	}
	drawn := canvas.draw(ctx, opaque(got.Image), room)
	drawn.Pages = got.Pages
	if got.Pages == 0 && len(got.File) <= maxKeptFile { // the engine holds a PDF
		drawn.file = got.File
	}
	return drawn
}

// Update takes every message but the keys and the mouse.
func (g *Gallery) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case loadedMsg:
		if msg.ctx.Err() != nil {
			return g.terminal.free(msg.picture.id)
		}
		msg.entry.stop()
		msg.entry.Picture = msg.picture
		g.version++
	case RedrawMsg:
		var cmds []tea.Cmd
		for _, e := range g.entries {
			cmds = append(cmds, g.erase(e))
		}
		return tea.Batch(cmds...)
	}
	return nil
}

// RedrawMsg says that the terminal may have lost its pictures, or can draw better ones.
type RedrawMsg struct{}
