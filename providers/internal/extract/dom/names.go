package dom

import (
	"iter"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// Vocabulary is a set of lower-case words, built on first use.
type Vocabulary func() map[string]bool

// Words makes a Vocabulary of the words in list.
func Words(list string) Vocabulary {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

// Names reports whether one of the words is in n's class or id.
func (v Vocabulary) Names(n *html.Node) bool {
	set, lower := v(), make([]byte, 0, 32)
	for _, a := range n.Attr {
		if a.Key == "class" || a.Key == "id" {
			for word := range NameWords(a.Val) {
				lower = lower[:0]
				for i := range len(word) {
					lower = append(lower, word[i]|0x20)
				}
				if set[string(lower)] {
					return true
				}
			}
		}
	}
	return false
}

// NameWords yields the words of names such as "share-bar" and "shareBar2".
func NameWords(names string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(names); i++ {
			letter := i < len(names) && names[i]|0x20 >= 'a' && names[i]|0x20 <= 'z'
			if letter && (i == start || names[i] >= 'a' || names[i-1] < 'a') {
				continue
			}
			if i > start && !yield(names[start:i]) {
				return
			}
			start = i
			if !letter {
				start++
			}
		}
	}
}
