package sources

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/codex"
	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

// Conversation is the finished turns of a conversation with Codex, as one text with one numbering.
type Conversation struct {
	// Turns is the questions and answers, and LastTurn the offset of the last question.
	Turns    string
	LastTurn int
	// Numbers knows the sources, and which sentence cites each link.
	Numbers *codex.Numbered

	last   *engine.CodexOutcome
	headed bool
}

// ConversationUpTo writes the turns up to last, which may be nil. Headed puts each question above its answer.
func ConversationUpTo(last *engine.CodexOutcome, headed bool) Conversation {
	c := Conversation{Numbers: &codex.Numbered{}, last: last, headed: headed}
	var out strings.Builder
	for _, turn := range last.Turns() {
		c.Numbers, c.LastTurn = turn.NumberAfter(c.Numbers), out.Len()
		out.WriteString(Question(turn.Query, turn.About, headed) +
			markdown.CloseBlock(cmp.Or(c.Numbers.Markdown(), "Codex gave no text.")) + "\n\n")
		if searched := searchedFor(turn.SearchCalls); searched != "" {
			out.WriteString("*Searched for " + searched + "*\n\n")
		}
		for _, caveat := range turn.Caveats() {
			out.WriteString("**" + caveat + "**\n\n")
		}
	}
	c.Turns = out.String()
	return c
}

func searchedFor(calls []codex.SearchCall) string {
	var queries []string
	for _, call := range calls {
		if call.Query != "" {
			queries = append(queries, "“"+markdown.Escape(call.Query)+"”")
		}
	}
	return strings.Join(queries, ", ")
}

// Question is what stands above an answer: the question as a heading, and the start of what it was about.
func Question(question string, about *library.Quote, headed bool) (text string) {
	const quoted = 300
	if headed {
		text = markdown.Heading(1, markdown.Escape(question)) + "\n\n"
	}
	if about == nil {
		return text
	}
	if !about.Whole {
		text += markdown.BlockQuote(
			markdown.EscapeParagraph(clean.Cut(clean.Line(markdown.Unmask(about.Document().Masked())), quoted))) + "\n\n"
	}
	return text + "*About " + markdown.Escape(Describe(about)) + "*\n\n"
}

// Describe reads as "a passage of “Tasks” (Timeouts), 1.2 kB".
func Describe(about *library.Quote) string {
	what := "“" + clean.Cut(clean.Line(cmp.Or(about.Title, about.URL)), 60) + "”"
	if !about.Whole {
		what = "a passage of " + what
	}
	if place := about.Place.String(); place != "" && place != about.Title {
		what += " (" + clean.Cut(place, 60) + ")"
	}
	return what + ", " + humanize.Bytes(uint64(len(about.Text)))
}

// Document is the conversation for a reader, with more Markdown between its turns and its sources.
// There, pinning keeps the last answer, and asking follows up on it.
func (c Conversation) Document(more string) reader.Content {
	level := 2
	if c.headed {
		level = 1 // no part of the last answer
	}
	list := Cited(c.Numbers, level)
	doc := reader.Content{
		Document: markdown.Parse(strings.TrimRight(c.Turns+more, "\n") + list), Audience: c.last.Audience(),
	}
	if c.last != nil {
		doc.Title = clean.Line(c.last.Turns()[0].Query)
		doc.Answer = &pane.PinMsg{
			Kind: "answer", Title: clean.Line(c.last.Query), Text: c.last.Text, Answer: c.last.Receipt, Audience: doc.Audience,
		}
	}
	return doc
}
