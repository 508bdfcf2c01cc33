package extract

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// renderQuote replaces the converter's own, which leaves the lines of a code block outside the quote.
func renderQuote(ctx converter.Context, w converter.Writer, quote *html.Node) converter.RenderStatus {
	if content := nested(ctx, quote, "> ", false); content != "" {
		_, _ = w.WriteString("\n\n> " + content + "\n\n")
	}
	return converter.RenderSuccess
}

// renderList replaces the converter's own, which pads numbers with zeros and spaces out nested lists.
func renderList(ctx converter.Context, w converter.Writer, list *html.Node) converter.RenderStatus {
	number, err := strconv.ParseUint(attr(list, "start"), 10, 24)
	if err != nil {
		number = 1
	}
	_, _ = w.WriteString("\n\n")
	for item := range list.ChildNodes() {
		bullet := "- "
		if list.DataAtom == atom.Ol {
			if own, err := strconv.ParseUint(attr(item, "value"), 10, 24); err == nil {
				number = own
			}
			bullet = strconv.FormatUint(number, 10) + ". "
		}
		if content := nested(ctx, item, strings.Repeat(" ", len(bullet)), true); content != "" {
			_, _ = w.WriteString(bullet + content + "\n")
			number++
		}
	}
	_, _ = w.WriteString("\n")
	return converter.RenderSuccess
}

// nested renders the children of n with prefix before each line but the first.
// If tight, no blank line comes before an inner list.
func nested(ctx converter.Context, n *html.Node, prefix string, tight bool) string {
	var rendered bytes.Buffer
	ctx.RenderChildNodes(ctx, &rendered, n)
	var out strings.Builder
	const codeLineEnd = string(marker.MarkerCodeBlockNewline)
	gap := false
	for line := range strings.SplitSeq(string(ctx.UnEscapeContent(rendered.Bytes())), "\n") {
		if blank(line) {
			gap = true
			continue
		}
		if out.Len() > 0 {
			if gap && (!tight || !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "1. ")) {
				out.WriteString("\n" + strings.TrimRight(prefix, " "))
			}
			out.WriteString("\n" + prefix)
		}
		gap = false
		out.WriteString(strings.ReplaceAll(line, codeLineEnd, codeLineEnd+prefix))
	}
	return strings.TrimSpace(out.String())
}
