package unread

import (
	"strings"
	"testing"
)

func TestOneNoteNamesEveryGap(t *testing.T) {
	var account Account
	account.CountUnknown("plain", 1)
	if note := account.Note("Ask for it."); note != "" {
		t.Fatalf("an empty account has the note %q", note)
	}
	for _, page := range []int{7, 2, 5, 6, 5} {
		account.Mark("formula", page)
	}
	account.CountUnknown("a\ufffdb\ufffd", 3)
	account.Omit("comment", 0)
	account.Guess("table", 9)
	if mark := account.Mark("picture", 0); mark != "[picture not read]" {
		t.Errorf("mark without a page = %q", mark)
	}
	if mark := account.Mark("figure", 4); mark != "[figure on page 4 not read]" {
		t.Errorf("mark with a page = %q", mark)
	}
	want := "Not read, and marked in the text: 5 formulas (pages 2, 5-7); 2 characters shown as \ufffd (page 3); " +
		"1 picture; 1 figure (page 4). Layout guessed, and marked: 1 table (page 9). Left out: 1 comment. Ask for it."
	if note := account.Note("Ask for it."); note != want {
		t.Errorf("note = %q, want %q", note, want)
	}
}

func TestALongListOfPagesIsCut(t *testing.T) {
	var account Account
	for page := 1; page < 200; page += 2 {
		account.Mark("figure", page)
	}
	if note := account.Note(""); !strings.HasSuffix(note, "17, 19 and 90 more).") {
		t.Errorf("note = %q", note)
	}
}
