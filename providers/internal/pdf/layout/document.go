package layout

import (
	"context"
	"math"
	"slices"

	"forage/providers/internal/pdf/parallel"
	"forage/providers/internal/unread"
)

// Result is a document as Markdown.
type Result struct {
	// Text has a mark, "<!-- page N -->", before the first block that begins on each page.
	Text string
	// Marks gives the offset in Text of each page's mark, by its number.
	Marks map[int]int
	// Title is the largest heading of the first page, if it has one.
	Title string
	// Account has all that could not be read, or was left out and may carry meaning.
	Account unread.Account
}

// sheet is a page during layout analysis.
type sheet struct {
	*Sheet
	fragments []*line
	bookmarks []Bookmark
	// full says that no rule leaves anything out.
	full bool
	// heads and feet are the running ones that stand here for all of their kind.
	heads, feet []*line
	// marked and doubted name each thing that has a mark among the page's blocks, as not read or as guessed.
	marked, doubted []string
}

// norms is the typography of a document's body text.
type norms struct {
	// size is that of the body text, and leading the distance between its baselines, in ems.
	size, leading float32
	// measure is the width of a full line.
	measure float32
	// margins holds where lines start, on even pages and on odd ones.
	margins [2]float32
	// typewritten says that the prose too is monospaced.
	typewritten bool
}

// Markdown writes pages, which must be in order, as one text. It changes them. With full, it keeps
// running heads, line numbers and all that is Omitted. The only error is ctx's.
func Markdown(ctx context.Context, pages []Sheet, bookmarks []Bookmark, full bool) (Result, error) {
	byPage := map[int][]Bookmark{}
	for _, bookmark := range bookmarks {
		byPage[bookmark.Page] = append(byPage[bookmark.Page], bookmark)
	}
	sheets := make([]*sheet, len(pages))
	parallel.For(ctx, len(pages), func(i int) {
		s := &sheet{Sheet: &pages[i], bookmarks: byPage[pages[i].Number], full: full}
		attachLinks(s.Sheet)
		s.flattenMath()
		s.fragments, sheets[i] = withoutOverprints(fragments(s.Spans)), s
	})
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	n := normsOf(sheets)
	if !full {
		dropRunningHeads(ctx, sheets, n)
		dropRepeatedPictures(sheets)
	}
	ofSheet := make([][]*block, len(sheets))
	parallel.For(ctx, len(sheets), func(i int) { ofSheet[i] = sheets[i].blocks(n) })
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if !full {
		dropWatermarks(sheets)
	}
	for i, s := range sheets {
		ofSheet[i] = slices.Concat(s.openingAsides(), ofSheet[i], s.closingAsides())
		for _, b := range ofSheet[i] {
			b.page = s.Number
		}
	}
	account := accountOf(sheets)
	blocks := splitRunIn(joinLabels(rejoin(slices.Concat(ofSheet...)), n))
	title := rankHeadings(blocks, n)
	result := write(ctx, blocks, n)
	result.Title, result.Account = title, account
	return result, ctx.Err()
}

// blocks reads one page: its text in order, then its footnotes.
func (s *sheet) blocks(n norms) (blocks []*block) {
	s.dropUnderlines()
	s.Rules = joinRules(append(s.Rules, s.stripeEdges()...))
	if !s.full {
		s.dropLineNumbers()
	}
	s.takeRuby(n)
	figures := s.takeFigures(n)
	s.placeIcons(n)
	columns := s.columns(s.withRuledTables(n), n)
	markHeadings(columns, s.bookmarks, n)
	var notes []*block
	for _, c := range columns {
		notes = append(notes, c.takeFootnotes(s.Rules, n)...)
		c.markFormulas(s, n)
		c.convertTypedTables(s)
		c.findTables(s, n)
		blocks = append(blocks, c.blocks(n)...)
	}
	return append(withFigures(blocks, figures), notes...)
}

func attachLinks(page *Sheet) {
	const maxLinks, maxSpans = 1000, 100
	for i := range page.Links[:min(len(page.Links), maxLinks)] {
		link := &page.Links[i]
		for j, linked := 0, 0; j < len(page.Spans) && linked < maxSpans; j++ {
			if s := &page.Spans[j]; link.Contains(s.Middle()) {
				s.link, linked = link, linked+1
			}
		}
	}
}

func normsOf(sheets []*sheet) norms {
	sizes, letters, mono := map[float32]int{}, 0, 0
	for _, s := range sheets {
		for _, l := range s.fragments {
			letters, mono = letters+l.letters, mono+l.monoLetters
			// Long lines count for more, so that tables and listings do not outweigh the prose.
			sizes[roundTo(l.size, 0.1)] += (l.letters-l.monoLetters)*min(l.letters, 60) + l.monoLetters
		}
	}
	n := norms{size: commonest(sizes), leading: 1.2}
	if 100*mono > 93*letters {
		prose := 0
		for _, s := range sheets {
			for _, l := range s.fragments {
				if readsAsProse(l) && l.letters > 30 {
					prose += l.letters
				}
			}
		}
		n.typewritten = 5*prose > 2*letters
	}
	leadings, starts := map[float32]int{}, [2]map[float32]int{{}, {}}
	var widths []float32
	for _, s := range sheets {
		for i, l := range s.fragments {
			if i == 0 || abs(l.size-n.size) > 0.3 {
				continue
			}
			above := s.fragments[i-1]
			if step := (l.y - above.y) / l.size; step > 0.9 && step < 2.6 && above.letters > 25 && !above.endsSentence() {
				leadings[roundTo(step, 0.02)]++
				starts[s.Number%2][roundTo(l.X0, 0.5)]++
				widths = append(widths, above.Width())
			}
		}
	}
	if len(widths) > 0 {
		slices.Sort(widths)
		n.leading, n.measure = commonest(leadings), widths[len(widths)*3/4]
	}
	if len(starts[0]) > 0 && len(starts[1]) > 0 {
		n.margins = [2]float32{commonest(starts[0]), commonest(starts[1])}
	}
	return n
}

func roundTo(x, step float32) float32 { return float32(math.Round(float64(x/step))) * step }
