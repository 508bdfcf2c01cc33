package typeset

import (
	"math/rand/v2"
	"strings"
	"testing"

	"forage/providers/markdown"

	"github.com/muesli/termenv"
)

func TestEveryHighlightedLanguageSurvivesStrayCharacters(t *testing.T) {
	look, random := Look{profile: termenv.TrueColor}, rand.New(rand.NewPCG(1, 1))
	for language := range strings.FieldsSeq(highlighted) {
		if !languages()[language] {
			t.Errorf("%s is not a name of a lexer", language)
		}
		code := []byte("x")
		for _, n := range random.Perm(100) {
			code = append(code, byte(' '+n%95))
		}
		for p := range Parse(markdown.Parse("```"+language+"\n"+string(code)+"\nf(\"a\n```"), Cursor{}, Options{}) {
			styled, _ := look.Style(p)
			if got := words(styled.cells[0][0]); got != p.Text || stylers[look].highlighter == nil {
				t.Fatalf("%s stalled, or gave %q for %q", language, got, p.Text)
			}
		}
	}
}
