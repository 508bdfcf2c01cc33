package ocr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/providers/internal/pdf/layout"
)

// Page is the text of a picture, turned and straightened so that most of it is level.
type Page struct {
	Height          float32
	Spans, Sideways []layout.Span
	// Illegible says that lines were left out because tesseract could only guess at them.
	Illegible bool
}

func (p hocrPage) placed(scale float32) Page {
	// Below this confidence a line is a speck, a drawing or handwriting.
	const legible, fewLetters = 35, 20
	var dropped int
	wordsAt := map[int]int{}
	p.lines = slices.DeleteFunc(p.lines, func(line hocrLine) bool {
		if (hocrPage{lines: []hocrLine{line}}).confidence() < legible {
			dropped += len(line.text())
			return true
		}
		wordsAt[line.angle] += len(line.words)
		return false
	})
	upright := slices.MaxFunc([]int{0, 90, 180, 270}, func(a, b int) int { return wordsAt[a] - wordsAt[b] })
	page := Page{Height: scale * p.turned(p.box, upright).Y1, Illegible: dropped > fewLetters}
	p.mendLines()
	skew := p.skew()
	for _, line := range p.lines {
		box := p.turned(line.box, upright)
		if line.angle != 0 {
			line.rise = line.height / 5 // a turned line has no baseline
		}
		y := box.Y1 - line.rise
		span := layout.Span{X0: scale * box.X0, Y: scale * (y - skew*box.MiddleX()), Size: scale * max(line.height, 1)}
		if line.angle != upright {
			span.Text = line.text()
			page.Sideways = append(page.Sideways, span)
			continue
		}
		// Hebrew and Arabic come in reading order, and layout takes them from the left.
		if p.turned(line.words[0].box, upright).X0 > p.turned(line.words[len(line.words)-1].box, upright).X0 {
			slices.Reverse(line.words)
		}
		for i, word := range line.words {
			box := p.turned(word.box, upright)
			// Its box may reach to the next word or over it, and layout would then take the two for one.
			if i+1 < len(line.words) {
				box.X1 = max(min(box.X1, p.turned(line.words[i+1].box, upright).X0-line.height/4), box.X0)
			}
			span.X0, span.X1 = scale*(box.X0+skew*y), scale*(box.X1+skew*y)
			span.Text, span.Spaced = layout.AsDrawn(word.text), true
			page.Spans = appendWord(page.Spans, span)
		}
	}
	return page
}

// appendWord joins Chinese and Japanese, which tesseract cuts into words where the page has no gap.
func appendWord(spans []layout.Span, word layout.Span) []layout.Span {
	isUnspaced := func(r rune) bool { return layout.IsCJK(r) && !unicode.Is(unicode.Hangul, r) }
	if len(spans) > 0 {
		last := &spans[len(spans)-1]
		end, _ := utf8.DecodeLastRuneInString(last.Text)
		if last.Y == word.Y && word.X0-last.X1 < word.Size && isUnspaced(end) && startsWith(word.Text, isUnspaced) {
			last.Text, last.X1 = last.Text+word.Text, max(last.X1, word.X1)
			return spans
		}
	}
	return append(spans, word)
}

func (l hocrLine) text() string {
	var words []string
	for _, word := range l.words {
		words = append(words, word.text)
	}
	return strings.Join(words, " ")
}

// mendLines corrects two habits of tesseract that would break up paragraphs and lists.
func (p hocrPage) mendLines() {
	for i := 1; i < len(p.lines); i++ {
		line, above := &p.lines[i], p.lines[i-1]
		first := line.words[0].text
		// It reads a bullet as a sign, or as "e", which as a word does not follow the end of a sentence.
		isMisread := slices.Contains([]string{"e", "¢", "®", "@", "°"}, first) ||
			first == "©" && above.words[0].text == "•"
		if isMisread && len(line.words) > 1 && startsWith(line.words[1].text, unicode.IsUpper) &&
			(first != "e" || strings.TrimRight(above.text(), ".:!?") != above.text()) {
			line.words[0].text = "•"
			continue
		}
		// The few words that end a paragraph are too few to tell its size by.
		isBelow := line.box.Y0 > above.box.Y0 && line.box.Y0 < above.box.Y1+above.height
		if isBelow && len(line.words) < 4 && len(above.words) >= 4 && startsWith(first, unicode.IsLower) {
			line.height = above.height
		}
	}
}

func startsWith(word string, is func(rune) bool) bool { return strings.IndexFunc(word, is) == 0 }

// skew is the usual slope of the long lines, since paper is seldom fed in straight.
func (p hocrPage) skew() float32 {
	var slopes []float32
	for _, line := range p.lines {
		if line.angle == 0 && len(line.words) > 3 {
			slopes = append(slopes, line.slope)
		}
	}
	if len(slopes) == 0 {
		return 0
	}
	slices.Sort(slopes)
	return slopes[len(slopes)/2]
}

// turned is where a box lies once the page has been turned clockwise by angle.
func (p hocrPage) turned(b layout.Box, angle int) layout.Box {
	width, height := p.box.X1, p.box.Y1
	for range angle / 90 {
		b = layout.Box{X0: height - b.Y1, Y0: b.X0, X1: height - b.Y0, Y1: b.X1}
		width, height = height, width
	}
	return b
}
