package typeset

import (
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// highlighted are the lexers in use. Some of chroma's rarer ones never return from a stray character.
const highlighted = `awk bash batch c clojure cmake console cpp csharp css dart diff docker elixir ` +
	`elm erlang fish fsharp
	go graphql groovy haskell hcl html http ini java javascript json jsx julia kotlin lua make markdown matlab nginx nix
	objective-c ocaml perl php plpgsql postgresql powershell protobuf python r ruby rust scala scheme scss solidity sql
	svelte swift terraform tex toml typescript vim vue xml yaml zig`

// languages holds every name of those lexers. Asking chroma for any other is also slow.
var languages = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for name := range strings.FieldsSeq(highlighted) {
		if lexer := lexers.Get(name); lexer != nil {
			known[name] = true
			for _, alias := range lexer.Config().Aliases {
				known[alias] = true
			}
		}
	}
	return known
})

// isMinified reports whether a line is long enough to make a lexer's patterns backtrack for seconds.
func isMinified(code string) bool {
	const longestLine = 1000
	for line := range strings.Lines(code) {
		if len(line) > longestLine {
			return true
		}
	}
	return false
}

func (s *styler) code(p *Piece) []Span {
	whole := []Span{{Text: p.Text}}
	if s.highlighter == nil || !languages()[p.lead] || isMinified(p.Text) {
		return whole
	}
	source := []byte(p.lead + p.Text + "\n")
	block := ast.NewFencedCodeBlock(ast.NewTextSegment(text.NewSegment(0, len(p.lead))))
	block.Lines().Append(text.NewSegment(len(p.lead), len(source)))
	var spans []Span
	at := 0
	for i, span := range s.highlight(block, source) {
		if i == 0 {
			span.Text = strings.TrimPrefix(span.Text, "\n")
		}
		span.Text = span.Text[:min(len(span.Text), len(p.Text)-at)]
		if !strings.HasPrefix(p.Text[at:], span.Text) {
			return whole
		}
		span.At, at = at, at+len(span.Text)
		spans = append(spans, span)
	}
	if at < len(p.Text) {
		return whole // a lexer dropped some of it
	}
	return spans
}

// highlight gives up on a lexer that stalls. That cannot be stopped, so all later code goes plain.
func (s *styler) highlight(block ast.Node, source []byte) []Span {
	const timeout = 5 * time.Second
	done, highlighter := make(chan []Span, 1), s.highlighter
	go func() { done <- s.render(highlighter, block, source) }()
	select {
	case spans := <-done:
		return spans
	case <-time.After(timeout):
		s.highlighter = nil
		return nil
	}
}
