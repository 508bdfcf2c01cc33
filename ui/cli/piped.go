package cli

import (
	"bytes"
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/picture"
	"forage/providers/wire"
)

// pipedQuote is what was piped in, for a question to be about. It is nil if there is nothing.
func (p *program) pipedQuote(ctx context.Context) (*library.Quote, error) {
	if isTerminal(p.stdin) {
		return nil, nil
	}
	// A program that starts forage may leave its input open for good.
	waiting := time.AfterFunc(3*time.Second, func() {
		p.warn("Waiting for the end of the piped text. If there is none, add </dev/null.")
	})
	body, err := readUntilDone(ctx, p.stdin, wire.MaxDocument+1)
	waiting.Stop()
	if err != nil {
		return nil, err
	}
	quote := &library.Quote{Title: "piped text", Whole: true, Audience: wire.LocalFile}
	// Text goes as it is, even if it is HTML. Anything else, such as a PDF or UTF-16, is read as fetch would read it.
	if utf8.Valid(body) && bytes.IndexByte(body, 0) < 0 && !bytes.HasPrefix(body, []byte("%PDF")) {
		quote.Text, quote.Format = clean.Text(string(body)), markdown.FormatPlain
	} else {
		report, err := p.engine.FetchPiped(ctx, body, engine.FetchRequest{}, nil)
		if err != nil {
			return nil, err
		}
		page := report.Outcomes[0].Value
		if picture.IsType(page.ContentType) {
			return nil, engine.Invalidf("A picture was piped in, and only text or a document can be. Describe it in words.")
		}
		quote.Text, quote.Format = page.Text, page.Format()
	}
	switch {
	case strings.TrimSpace(quote.Text) == "":
		return nil, nil
	case len(quote.Text) > engine.MaxQuoted:
		return nil, engine.Invalidf("The piped text has %s, and the limit is %s. Pipe a part, with head or grep.",
			humanize.Bytes(uint64(len(quote.Text))), humanize.Bytes(engine.MaxQuoted))
	}
	return quote, nil
}
