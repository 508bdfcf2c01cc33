// Package unread keeps the account of what a document's reader could not read or left out, so that
// each gap is marked in its place and one note names them all.
package unread

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Unknown stands for a character that the document does not name.
const Unknown = "\ufffd"

// character is the noun for what is written as Unknown.
const character = "character"

// Account counts gaps by their noun, such as "formula". A page is counted from 1, and is 0 in a
// document that has none. The zero Account is empty.
type Account struct {
	unread, guessed, omitted tallies
	recognised               []int
}

// Mark is the plain text that stands in the place of something that could not be read.
func Mark(noun string, page int) string {
	if page == 0 {
		return fmt.Sprintf("[%s not read]", noun)
	}
	return fmt.Sprintf("[%s on page %d not read]", noun, page)
}

// Mark counts something that could not be read, and returns its mark.
func (a *Account) Mark(noun string, page int) string {
	a.unread.add(noun, page, 1)
	return Mark(noun, page)
}

// Guess counts something that was read in a way that may be wrong. The reader marks it with Doubt.
func (a *Account) Guess(noun string, page int) { a.guessed.add(noun, page, 1) }

// Doubt is the plain text that stands before something whose layout was guessed.
func Doubt(noun string, page int) string {
	return fmt.Sprintf("[%s on page %d, layout guessed]", noun, page)
}

// Recognise counts a page that OCR read. The reader marks it with OCRMark. Pages come in order.
func (a *Account) Recognise(page int) { a.recognised = append(a.recognised, page) }

// OCRMark is the plain text that stands before such a page.
func OCRMark(page int) string { return fmt.Sprintf("[page %d read by OCR, may have errors]", page) }

// CountUnknown counts the characters of text that are Unknown, each of which is its own mark.
func (a *Account) CountUnknown(text string, page int) {
	a.unread.add(character, page, strings.Count(text, Unknown))
}

// Omit counts something that a rule leaves out, and that the whole document has.
func (a *Account) Omit(noun string, page int) { a.omitted.add(noun, page, 1) }

// Note names every gap, or is empty if there is none. fullHint says how to get what a rule left out.
func (a *Account) Note(fullHint string) string {
	var sentences []string
	if len(a.recognised) > 0 {
		sentences = append(sentences, fmt.Sprintf("Read by OCR, so words and numbers may be wrong: %s %s.",
			english.PluralWord(len(a.recognised), "page", ""), ranges(a.recognised)))
	}
	if len(a.unread) > 0 {
		sentences = append(sentences, "Not read, and marked in the text: "+a.unread.String()+".")
	}
	if len(a.guessed) > 0 {
		sentences = append(sentences, "Layout guessed, and marked: "+a.guessed.String()+".")
	}
	if len(a.omitted) > 0 {
		sentences = append(sentences, "Left out: "+a.omitted.String()+".", fullHint)
	}
	return strings.Join(sentences, " ")
}

type tally struct {
	noun  string
	count int
	pages []int
}

// tallies are in the order in which their nouns were first met.
type tallies []tally

func (ts *tallies) add(noun string, page, count int) {
	if count == 0 {
		return
	}
	at := slices.IndexFunc(*ts, func(t tally) bool { return t.noun == noun })
	if at < 0 {
		at = len(*ts)
		*ts = append(*ts, tally{noun: noun})
	}
	t := &(*ts)[at]
	t.count += count
	if page > 0 && (len(t.pages) == 0 || t.pages[len(t.pages)-1] != page) {
		t.pages = append(t.pages, page)
	}
}

func (ts tallies) String() string {
	phrases := make([]string, len(ts))
	for i, t := range ts {
		phrases[i] = english.Plural(t.count, t.noun, "")
		if t.noun == character {
			phrases[i] += " shown as " + Unknown
		}
		pages := slices.Compact(slices.Sorted(slices.Values(t.pages)))
		if len(pages) > 0 {
			phrases[i] += fmt.Sprintf(" (%s %s)", english.PluralWord(len(pages), "page", ""), ranges(pages))
		}
	}
	return strings.Join(phrases, "; ")
}

// ranges writes rising numbers as "2, 5-7".
func ranges(numbers []int) string {
	const maxRanges = 10
	var written []string
	for start, end := 0, 0; start < len(numbers); start = end {
		if len(written) == maxRanges {
			return fmt.Sprintf("%s and %d more", strings.Join(written, ", "), len(numbers)-start)
		}
		end++
		for end < len(numbers) && numbers[end] == numbers[end-1]+1 {
			end++
		}
		run := strconv.Itoa(numbers[start])
		if end-start > 1 {
			run += "-" + strconv.Itoa(numbers[end-1])
		}
		written = append(written, run)
	}
	return strings.Join(written, ", ")
}
