package reader

import (
	"math"
	"slices"

	"forage/ui/internal/typeset"
)

// viewTop is the top of a view, in terms that outlast a change of width or a new parse.
type viewTop struct {
	// offset picks the piece, and at the row by a position in the piece's text.
	offset, at int
	// down is how many rows further on the view starts.
	down int
	// lead is the percentage of the view that lies above the place.
	lead int
	// scrolled says that those rows were counted at this width, so the place must be restated.
	scrolled bool
	// pastEnd lets the view run past the end of the text.
	pastEnd bool
}

// estimated, as a position, stands for the one that is nearest to the offset.
const estimated = -1

var theEnd = viewTop{offset: math.MaxInt, at: estimated}

// position is a byte of the text of the index's nth piece.
type position struct{ nth, at int }

// stretch is the text of a piece from a position up to end.
type stretch struct {
	position
	end int
}

// frame is the rows on screen.
type frame struct {
	lines []line
	top   viewTop
	// held is how many lines at the top are a table's header, in place of the rows that are there.
	held int
	// skipped is how many rows of the first piece are above the view.
	skipped int
	// upToDate says that it shows the target.
	upToDate, atEnd bool
}

type line struct {
	nth   int
	piece *piece
	row   typeset.Row
	gap   bool
	// overflow is set if the row is part of a block that scrolls sideways.
	overflow *typeset.Overflow
}

func (f *frame) first() int {
	if len(f.lines) == 0 {
		return 0
	}
	return f.lines[0].nth
}

func (f *frame) last() int {
	if len(f.lines) == 0 {
		return 0
	}
	return f.lines[len(f.lines)-1].nth
}

// start is the first position in view.
func (f *frame) start() position { return position{f.first(), max(f.top.at, 0)} }

// end is the position just past the last one in view.
func (f *frame) end() (s position) {
	for _, l := range f.lines {
		if end := l.row.End(); end >= 0 {
			s = position{l.nth, end}
		}
	}
	return s
}

func (f *frame) shows(s position) bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return l.nth == s.nth && l.row.Contains(s.at) })
}

// gutter is the column in which a passage is marked.
func (m *Model) gutter() int { return min(m.width/12, 1) }

// currentPlace is the place that scrolling starts from.
func (m *Model) currentPlace() viewTop {
	if m.frame.upToDate {
		return m.frame.top
	}
	return m.target
}

func (m *Model) scroll(rows int) {
	if rows < 0 && m.frame.upToDate && m.frame.start() == (position{}) && m.frame.top.down <= 0 {
		return // nothing moves, so a stream is still followed
	}
	if rows > 0 && m.frame.upToDate && m.frame.atEnd {
		m.nearEndSent = false
		if m.following {
			m.target = theEnd
		}
		return
	}
	m.target = m.currentPlace()
	m.target.down, m.target.scrolled = m.target.down+rows, true
	m.frame.upToDate = false
}

func (m *Model) goTo(target viewTop) { m.target, m.frame.upToDate = target, false }

// nearTop is the place that shows an offset under a little of what leads up to it.
func nearTop(offset int) viewTop {
	return viewTop{offset: offset, at: estimated, lead: 25}
}

// scrollIntoView scrolls to some text, unless it is in view.
func (m *Model) scrollIntoView(s stretch) {
	m.wanted = &s
	if !m.frame.upToDate || !m.frame.shows(s.position) {
		m.goTo(viewTop{offset: m.index.pieces[s.nth].Offset, at: s.at, lead: 34})
	}
}

// walker moves over rows. It stops at a piece that is not yet parsed or styled.
type walker struct {
	*Model
	nth, row int
	// blocked is the direction in which it met such a piece, or 0.
	blocked int
}

func (w *walker) rows() []typeset.Row {
	p := w.index.pieces[w.nth]
	return w.withPictures(p, p.rows(format{w.width - w.gutter(), !w.wrapsWide}))
}

// enter moves to a piece, and reports whether it could.
func (w *walker) enter(nth, direction int) bool {
	switch pieces := w.index.pieces; {
	case nth < 0 || nth >= len(pieces) && w.index.whole:
		return false
	case nth >= len(pieces) || !pieces[nth].ready(w.look):
		w.nth, w.blocked = nth, direction
		return false
	}
	w.nth = nth
	return true
}

// move goes down by some rows, or up, as far as the text reaches.
func (w *walker) move(rows int) {
	for w.row += rows; w.blocked == 0; {
		switch height := len(w.rows()); {
		case w.row < 0 && w.enter(w.nth-1, -1):
			w.row += len(w.rows())
		case w.row >= height && w.enter(w.nth+1, 1):
			w.row -= height
		default:
			w.row = max(min(w.row, height-1), 0)
			return
		}
	}
}

// seek goes to a place.
func (w *walker) seek(target viewTop) {
	nth := w.index.at(target.offset)
	if nth == len(w.index.pieces) && w.index.whole {
		if w.enter(nth-1, -1) {
			w.row = len(w.rows()) - 1
			w.move(1 - w.height)
			w.move(min(target.down, 0))
		}
		return
	}
	if !w.enter(nth, 1) {
		return
	}
	if target.at == estimated {
		target.at = w.index.pieces[nth].PositionAt(target.offset)
	}
	w.row = w.rowOf(target.at)
	w.move(target.down - w.height*target.lead/100)
}

func (w *walker) rowOf(at int) int {
	rows := w.rows()
	best := min(w.index.pieces[w.nth].Gap(), len(rows)-1)
	for i, row := range rows {
		if row.Contains(at) {
			return i
		}
		if start := row.Start(); start >= 0 && start <= at {
			best = i
		}
	}
	return best
}

// fill returns the frame that starts at the walker's row.
func (w *walker) fill() (f frame) {
	top := w.index.pieces[w.nth]
	at := 0
	for _, row := range w.rows()[:w.row+1] {
		if row.Start() >= 0 {
			at = row.Start()
		}
	}
	f.top, f.skipped = viewTop{offset: top.Offset, at: at, down: w.row - w.rowOf(at)}, w.row
	for row := w.row; ; row = 0 {
		p, rows := w.index.pieces[w.nth], w.rows()
		for ; row < len(rows) && len(f.lines) < w.height; row++ {
			f.lines = append(f.lines, line{
				nth: w.nth, piece: p, row: rows[row], gap: row < p.Gap(), overflow: p.layout.Overflow,
			})
		}
		f.atEnd = w.index.whole && w.nth == len(w.index.pieces)-1 && row == len(rows)
		if len(f.lines) == w.height || !w.enter(w.nth+1, 1) {
			return f
		}
	}
}

// layOut shows the target if it can. It returns the pieces to style next: those that the target waits for,
// else those a little way above and below it.
func (m *Model) layOut() []*piece {
	m.frame.upToDate = false
	if m.width == 0 || m.height == 0 || m.query.holdsView() {
		return nil
	}
	if len(m.index.pieces) == 0 && m.index.whole {
		m.frame = frame{upToDate: true, atEnd: true}
		return nil
	}
	w := walker{Model: m}
	var next frame
	for _, target := range []viewTop{m.target, theEnd} { // a view that would run past the end shows the end
		w.seek(target)
		if w.blocked == 0 {
			next = w.fill()
		}
		if w.blocked != 0 {
			return m.unstyled(w.nth, w.blocked, m.height-len(next.lines)*max(w.blocked, 0))
		}
		if len(next.lines) == m.height || target.pastEnd {
			break
		}
	}
	if m.following && next.atEnd && m.target.down > 0 {
		m.target = theEnd
	} else if m.target.scrolled {
		m.target = next.top
	}
	// A row that was asked for by its offset must not be covered.
	if m.target == theEnd || m.target != (viewTop{offset: m.target.offset, at: estimated}) {
		m.holdHeader(&next)
	}
	m.frame, m.frame.upToDate = next, true
	below := m.unstyled(w.nth+1, 1, 2*m.height)
	if len(below) > 0 {
		return below
	}
	return m.unstyled(next.first()-1, -1, 2*m.height)
}

// unstyled lists the pieces that need styling among those that fill about so many rows from the nth.
// The list is short, so that a jump elsewhere does not wait long behind it.
func (m *Model) unstyled(nth, direction, rows int) (missing []*piece) {
	const batch = 8 << 10
	for size := 0; rows > 0 && size < batch && nth >= 0 && nth < len(m.index.pieces); nth += direction {
		p := m.index.pieces[nth]
		if !p.ready(m.look) {
			missing, size = append(missing, p), size+len(p.Text)
		}
		rows -= 1 + p.Gap() + max(len(p.Text)/m.width, p.LineBreaks())
	}
	return missing
}

// Offset is the source offset at the top of the view.
func (m *Model) Offset() int {
	if m.index == nil {
		return 0
	}
	top := m.currentPlace()
	if len(m.frame.lines) > 0 && top == m.frame.top { // also while a released index is rebuilt
		return m.frame.lines[0].piece.OffsetAt(top.at)
	}
	if nth := m.index.at(top.offset); nth < len(m.index.pieces) && top.at != estimated {
		return m.index.pieces[nth].OffsetAt(top.at)
	}
	return min(top.offset, len(m.index.source.Text))
}

// Percent is how much of the document lies above the bottom of the view.
func (m *Model) Percent() int {
	switch {
	case m.frame.atEnd:
		return 100
	case len(m.frame.lines) == 0:
		return 0
	}
	return min(m.frame.bottom()*100/max(len(m.index.parsed.Text), 1), 99)
}

// bottom is the source offset at the bottom of a frame that has lines.
func (f *frame) bottom() int {
	last := f.lines[len(f.lines)-1]
	if end := f.end(); end.nth == last.nth {
		return last.piece.OffsetAt(end.at)
	}
	return last.piece.Offset
}

// nearEnd reports whether about a screen of text, or less, is left below the view.
func (m *Model) nearEnd() bool {
	return m.frame.upToDate && (m.frame.atEnd || len(m.index.parsed.Text)-m.frame.bottom() < m.width*m.height/2)
}
