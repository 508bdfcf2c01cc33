package page

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stopWords carry a question's grammar, not its subject.
const stopWords = " a about an and are as at be by can could do does for from how i if in into is it its me my of on or should so " +
	"that the their there this to was we what when where which who why will with would you your "

// query is what to look for.
type query struct {
	// phrase is the folded text, to be found as it is.
	phrase string
	terms  []term
	// required counts the terms that are not optional.
	required int
	// index finds a term by its stems.
	index map[[2]string]int
	// stems holds every stem that is part of a term.
	stems map[string]bool
}

// term is one word or two in a row. An optional one only adds to the score of the words in it.
type term struct {
	// joined is its stems with nothing between them, as a name in code would have them.
	joined   string
	optional bool
}

func newQuery(text string) query {
	q := query{phrase: fold(text), index: map[[2]string]int{}, stems: map[string]bool{}}
	words := strings.Fields(q.phrase)
	common := func(word string) bool { return strings.Contains(stopWords, " "+word+" ") }
	allCommon := !slices.ContainsFunc(words, func(word string) bool { return !common(word) })
	// A script written without spaces is matched by pairs of characters.
	joins := func(i int) bool { return i > 0 && i < len(words) && unspacedWord(words[i-1]) && unspacedWord(words[i]) }
	for i, word := range words {
		if (allCommon || !common(word)) && !joins(i) && !joins(i+1) {
			q.add("", stem(word), false)
		}
		if i > 0 && (joins(i) || !common(word) && !common(words[i-1])) {
			q.add(stem(words[i-1]), stem(word), !joins(i))
		}
	}
	return q
}

func (q *query) add(before, word string, optional bool) {
	if _, known := q.index[[2]string{before, word}]; known {
		return
	}
	q.index[[2]string{before, word}] = len(q.terms)
	q.terms = append(q.terms, term{before + word, optional})
	q.stems[before], q.stems[word] = true, true
	if !optional {
		q.required++
	}
}

// count tallies the terms in folded text, and its words. The tally is nil when no term is there.
func (q *query) count(folded string) (counts []int, length int) {
	tally := func(before, word string) {
		if i, ok := q.index[[2]string{before, word}]; ok {
			if counts == nil {
				counts = make([]int, len(q.terms))
			}
			counts[i]++
		}
	}
	previous := ""
	for word := range strings.FieldsSeq(folded) {
		length++
		if word = stem(word); !q.stems[word] {
			previous = ""
			continue
		}
		tally("", word)
		if previous != "" {
			tally(previous, word)
		}
		previous = word
	}
	return counts, length
}

// fold reduces Markdown to its lower-case words, with one space before and after each.
// Identifiers fall apart at dots and underscores, and each character of an unspaced script is a word.
func fold(markdown string) string {
	words := append(make([]byte, 0, len(markdown)+2), ' ')
	gap := func() {
		if words[len(words)-1] != ' ' {
			words = append(words, ' ')
		}
	}
	for _, r := range withoutTargets(markdown) {
		switch {
		case unspaced(r):
			gap()
			words = append(utf8.AppendRune(words, r), ' ')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r):
			words = utf8.AppendRune(words, unicode.ToLower(r))
		default:
			gap()
		}
	}
	gap()
	return string(words)
}

// unspaced covers Korean too, whose particles are joined to their words.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func unspacedWord(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unspaced(r)
}

// withoutTargets drops the addresses of links, which a reader does not see.
func withoutTargets(markdown string) string {
	if !strings.Contains(markdown, "](") {
		return markdown
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(markdown, "](")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		text.WriteByte(']')
		end := strings.IndexAny(after, ") \n")
		if end < 0 {
			return text.String() + after
		}
		markdown = after[end+1:]
	}
}

// stem strips the commonest English endings, so that "cancelled" meets "cancellation".
func stem(word string) string {
	const shortest = 3
	strip := func(endings ...string) {
		for _, ending := range endings {
			if len(word) >= len(ending)+shortest && strings.HasSuffix(word, ending) {
				word = word[:len(word)-len(ending)]
				return
			}
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		strip("ies", "s")
	}
	strip("ing", "ied", "ed", "ion", "ly")
	strip("e", "y")
	if len(word) > 6 {
		strip("at")
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && word[n-1] >= 'a' && word[n-1] <= 'z' {
		word = word[:n-1]
	}
	return word
}
