package reader

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers/markdown"

	"github.com/charmbracelet/glamour"
)

const benchWidth, benchHeight = 100, 45

// BenchmarkFirstScreen times a new document until its first frame is drawn. The whole-glamour
// case is the baseline: all of the text rendered before any is shown.
func BenchmarkFirstScreen(b *testing.B) {
	inColour(b)
	for _, doc := range []struct{ name, text string }{
		{"5KiB", manual(5 << 10)},
		{"500KiB", manual(500 << 10)},
		{"5MiB", manual(5 << 20)},
		{"deep-quote", strings.Repeat("> ", 100) + "deep\n\n" + manual(5<<10)},
		{"no-spaces", strings.Repeat("x", 50<<10)},
		{"long-table", "| a | b |\n|---|---|\n" + numbered("| row %d | some words in a cell |\n", 2000)},
	} {
		b.Run(doc.name, func(b *testing.B) {
			for b.Loop() {
				h := newHost(b, benchWidth, benchHeight)
				h.untilShown(h.Reset(Content{Document: markdown.Parse(doc.text)}, 0))
				h.View()
			}
		})
	}
	b.Run("500KiB-whole-glamour", func(b *testing.B) {
		text := manual(500 << 10)
		for b.Loop() {
			whole, err := glamour.NewTermRenderer(glamour.WithStandardStyle("dark"), glamour.WithWordWrap(benchWidth))
			if err == nil {
				_, err = whole.Render(text)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkKeyToFrame times an input in a parsed 5 MiB document until its frame is drawn, with any
// styling that the frame waits for. Styling ahead, which runs between key presses, is not timed.
func BenchmarkKeyToFrame(b *testing.B) {
	inColour(b)
	text := manual(5 << 20)
	cycle := func(names ...string) func(*host, int) {
		return func(h *host, i int) { h.send(keyMsg(names[i%len(names)])) }
	}
	for _, input := range []struct {
		name string
		give func(h *host, i int)
	}{
		{"scroll", cycle("j", "f", "f", "d", "k", "b", "f")},
		{"jump", func(h *host, i int) { h.queue(h.Reveal(i * 1000003 % len(text))) }},
		{
			"find", cycle("/", "t", "i", "m", "e", "enter", "n", "n", "N", "/", "p", "a", "r", "t", " ", "7", "1", "enter",
				"n", "n", "n"),
		},
		{"resize", func(h *host, i int) { h.queue(h.SetSize(60+i*7%100, 24+i%30)) }},
	} {
		b.Run(input.name, func(b *testing.B) {
			h := show(b, text, benchWidth, benchHeight)
			h.run(h.Reveal(len(text) / 10))
			var waits []time.Duration
			for b.Loop() {
				start := time.Now()
				input.give(h, len(waits))
				h.untilShown(nil)
				_ = h.View() + h.Status()
				waits = append(waits, time.Since(start))
				h.run(nil)
			}
			slices.Sort(waits)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

// BenchmarkStreamedPiece times 40 more bytes of an answer, until they are drawn.
func BenchmarkStreamedPiece(b *testing.B) {
	inColour(b)
	const pieceSize = 40
	for _, size := range []int{4 << 10, 64 << 10, 1 << 20} {
		b.Run(fmt.Sprintf("after-%dKiB", size>>10), func(b *testing.B) {
			start := len(manual(size))
			text := manual(size) + manual(4<<10)
			h, end := show(b, text[:start], benchWidth, benchHeight), start
			h.Follow(true)
			for b.Loop() {
				end += pieceSize
				if end > len(text) {
					end = start
				}
				h.run(h.Replace(Content{Document: markdown.Parse(text[:end])}))
				h.View()
			}
		})
	}
}

// BenchmarkOpenAtQuery times a new document until the passage that matches a query is drawn.
func BenchmarkOpenAtQuery(b *testing.B) {
	inColour(b)
	text := manual(100<<10) + "Shielding a task keeps it from being cancelled.\n\n" + manual(100<<10)
	for b.Loop() {
		h := newHost(b, benchWidth, benchHeight)
		h.queue(h.Reset(Content{Document: markdown.Parse(text)}, 0))
		h.untilShown(h.ShowMatches("shield a task from cancelling"))
		h.View()
	}
}

// BenchmarkReleasedReader times a hidden page until it is drawn again,
// and reports the heap that it held beside its text.
func BenchmarkReleasedReader(b *testing.B) {
	inColour(b)
	for _, size := range []int{50 << 10, 120 << 10, 2 << 20} {
		b.Run(fmt.Sprintf("%dKiB", size>>10), func(b *testing.B) {
			text := manual(size)
			show(b, manual(1), benchWidth, benchHeight) // the lexers load once
			before := liveHeap()
			h := show(b, text, benchWidth, benchHeight)
			h.keys(slices.Repeat([]string{"f"}, 20)...)
			h.Release()
			h.pending = nil
			held := liveHeap() - before
			for b.Loop() {
				h.Release()
				h.SetSize(benchWidth, benchHeight)
				h.View()
			}
			b.ReportMetric(float64(held)/(1<<20), "held-MiB")
		})
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
