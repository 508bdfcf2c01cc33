package extract

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"forage/providers/wire"
)

// wordMaker makes a random document in which each run has a word of its own.
type wordMaker struct {
	*rand.Rand
	// words has, for each, the nouns under which it may be counted. One that is shown has none.
	words           map[string][]string
	notes, comments []string
}

func (w *wordMaker) word(rules []string) string {
	word := fmt.Sprintf("q%dz", len(w.words))
	w.words[word] = rules
	return word
}

func with(rules []string, noun string) []string { return append([]string{noun}, rules...) }

func (w *wordMaker) some(depth int, rules []string, one func(int, []string) string) (markup string) {
	for range 1 + w.IntN(3) {
		markup += one(depth+1, rules)
	}
	return markup
}

func (w *wordMaker) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *wordMaker) inline(depth int, rules []string) string {
	inlines := func(rules []string) string { return w.some(depth, rules, w.inline) }
	switch w.IntN(16 + 8*depth*depth/3) {
	case 0:
		return in(w.pick("del", "moveFrom"), inlines(with(rules, "tracked deletion")))
	case 1:
		return in(w.pick("ins", "moveTo", "smartTag", "novel", `hyperlink anchor="a"`, `fldSimple instr="REF a"`),
			inlines(rules))
	case 2:
		return formatted("<vanish/>", w.word(with(rules, "hidden passage")))
	case 3:
		return in("sdt", in("sdtPr", "<showingPlcHdr/>"), in("sdtContent", inlines(with(rules, "placeholder"))))
	case 4:
		return wordField(w.pick("REF a", "TOC", "PAGE", "FORMTEXT"), "", inlines(rules))
	case 5:
		return in("r>drawing>txbxContent", w.some(depth, rules, w.block))
	case 6:
		return in("r>ruby", in("rt", inlines(with(rules, "ruby"))), in("rubyBase", inlines(rules)))
	case 7:
		return in("oMath>"+w.pick("f>num", "nary>sub", "d>e", "m>mr>e", "novel", "acc>e", "func>fName"),
			wordRun(w.word(rules)))
	case 8:
		content := w.some(depth, rules, w.block)
		w.notes = append(w.notes, in(fmt.Sprintf(`footnote id="%d"`, len(w.notes)), content))
		return fmt.Sprintf(`<r><footnoteReference id="%d"/></r>`, len(w.notes)-1)
	case 9:
		content := wordParagraph("", w.word(with(rules, "comment")))
		w.comments = append(w.comments, in(fmt.Sprintf(`comment id="%d"`, len(w.comments)), content))
		return fmt.Sprintf(`<r><commentReference id="%d"/></r>`, len(w.comments)-1)
	case 10:
		return in("novel", w.word(rules))
	}
	return formatted(w.pick("", "<b/>", "<strike/>", `<vertAlign val="subscript"/>`, `<rFonts ascii="Courier"/>`),
		w.word(rules))
}

func (w *wordMaker) block(depth int, rules []string) string {
	switch w.IntN(6 + 2*depth*depth) {
	case 0:
		return in("tbl", w.some(depth, rules, w.row))
	case 1:
		return in(w.pick("sdt>sdtContent", "customXml", "novel"), w.some(depth, rules, w.block))
	case 2:
		return w.inline(depth, rules)
	}
	settings := w.pick("", `<pStyle val="Titre1"/>`, `<pStyle val="Shell"/>`, `<pStyle val="Quote"/>`,
		`<numPr><numId val="1"/></numPr>`, `<numPr><numId val="1"/><ilvl val="1"/></numPr>`, `<framePr dropCap="drop"/>`)
	return in("p", in("pPr", settings, w.pick("", "", in("rPr", "<del/>"))), w.some(depth, rules, w.inline))
}

func (w *wordMaker) row(depth int, rules []string) string {
	settings := w.pick("", "", "<tblHeader/>", `<gridBefore val="1"/>`, "<del/>")
	if settings == "<del/>" {
		rules = with(rules, "tracked deletion")
	}
	return in("tr", in("trPr", settings), w.some(depth, rules, func(depth int, rules []string) string {
		settings := w.pick("", "", "<vMerge/>", `<vMerge val="restart"/>`, `<gridSpan val="2"/>`)
		return in("tc", in("tcPr", settings), w.some(depth, rules, w.block))
	}))
}

func TestEveryWordRunIsWrittenOrCounted(t *testing.T) {
	for seed := range uint64(200) {
		w := &wordMaker{Rand: rand.New(rand.NewPCG(seed, 0)), words: map[string][]string{}}
		body := wordParagraph("", "Start") + w.some(-1, nil, w.block) + w.some(-1, nil, w.block)
		file := wordFile(t, body,
			"word/footnotes.xml", in("footnotes", w.notes...), "word/comments.xml", in("comments", w.comments...))
		text, note := readWord(t, file, false)
		full, _ := readWord(t, file, true)
		for _, label := range []string{"[deleted", "[hidden", "[placeholder", "[reading", "[unused"} {
			if strings.Contains(text, label) {
				t.Fatalf("seed %d: %s is left in:\n%s", seed, label, text)
			}
		}
		for word, rules := range w.words {
			shown := strings.Contains(text, word)
			counted := slices.ContainsFunc(rules, func(noun string) bool { return strings.Contains(note, noun) })
			if shown != (rules == nil) || !shown && !counted || !strings.Contains(full, word) {
				t.Fatalf("seed %d: %s, under %q, with the note %q:\n%s\n\nin full:\n%s\n\nof %s",
					seed, word, rules, note, text, full, body)
			}
		}
	}
}

// survives fails on any error but a refusal of a damaged or a large document.
func survives(t *testing.T, file string, full bool) {
	_, err := Read(t.Context(), Source{URL: &url.URL{Path: "a"}, Body: []byte(file), Full: full})
	if _, isExplained := errors.AsType[*wire.Error](err); err != nil && !isExplained {
		t.Error(err)
	}
}

// FuzzWordBody gives its second text as each of the other parts.
func FuzzWordBody(f *testing.F) {
	for seed := range uint64(8) {
		w := &wordMaker{Rand: rand.New(rand.NewPCG(seed, 1)), words: map[string][]string{}}
		f.Add(w.block(1, nil), in("footnotes", w.notes...), seed%2 == 0)
	}
	f.Add(wordItem("1", "8", "x")+in("tbl>tr>tc>tcPr", "<vMerge/>"), in("hdr>p", wordField("PAGE", "", "")), false)
	f.Add(in("p>r>drawing", `<chart id="chart"/><relIds dm="chart"/>`), in("x", in("ser>val", in(`pt idx="1">v`, "2")),
		in(`pt modelId="a">t`, "A"), `<cxn srcId="a" destId="a"/>`), false)
	f.Add(in("sdt>tbl>tr", in("tbl")), "", false)
	f.Add(`<altChunk id="chart"/>`, "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>x<img>", true)
	f.Add(in("p", in("sdt>sdtPr", "<checkbox/>"), wordField("SYMBOL 0x41", in("ffData>ddList", `<result val="1"/>`), ""),
		`<r><sym font="Symbol" char="F041"/></r>`, in("oMath>eqArr>e>sPre>sub", wordRun("x"))), "", true)
	f.Fuzz(func(t *testing.T, body, other string, full bool) {
		members := related("header", "other", other, "footnotes", "other", other, "chart", "other", other)
		survives(t, wordFile(t, body, members...), full)
	})
}
