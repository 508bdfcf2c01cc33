package markdown

import (
	"html"
	"strings"

	"forage/providers/internal/lazy"
)

const commentStart, commentEnd = "<!--", "-->"

// longestTag bounds the look for a tag's end.
const longestTag = 2048

var (
	tagPattern = lazy.Regexp(`\A<(/?[A-Za-z][A-Za-z0-9-]*)` +
		`(?:\s+[A-Za-z_:][\w.:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>` + "`" + `]+))?)*\s*/?>`)
	autolinkPattern  = lazy.Regexp(`\A<(?:[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*|[\w.+-]+@[A-Za-z0-9.-]+)>`)
	tagTargetPattern = lazy.Regexp(`\s(?:href|src)="([^"]*)"`)
	formattingTag    = lazy.Regexp(`(?i)</?(?:pre|code|samp|kbd|span|div|a|b|i|em|strong)(?:\s[^<>]*)?>`)
	entityPattern    = lazy.Regexp(`\A&#?\w{1,32};`)
)

// tagAt reads the tag that text starts with. The name is in lower case, and a closing tag's has its slash.
func tagAt(text string) (name string, size int) {
	if strings.HasPrefix(text, "<br>") { // tables are full of them
		return "br", len("<br>")
	}
	match := tagPattern().FindStringSubmatch(text[:min(len(text), longestTag)])
	if match == nil {
		return "", 0
	}
	return strings.ToLower(match[1]), len(match[0])
}

// htmlCloser is what ends the HTML block that a line opens, or "" if it opens none. Only comments and the
// elements whose text is not prose count: sites write Markdown inside any other.
func htmlCloser(line string) string {
	if strings.HasPrefix(line, commentStart) {
		if _, after, closed := strings.Cut(line[2:], commentEnd); closed && !blank(after) {
			return ""
		}
		return commentEnd
	}
	for strings.HasPrefix(line, "<") {
		name, size := tagAt(line)
		switch name {
		case "":
			return ""
		case "pre", "script", "style", "textarea":
			if strings.HasSuffix(line[:size], "/>") { // as an MDX component may be
				return ""
			}
			closer := "</" + name + ">"
			// A sentence may start with the name of an element.
			if rest := line[size:]; strings.HasPrefix(rest, " ") && !blank(rest) && indexTag(rest, closer) < 0 {
				return ""
			}
			return closer
		}
		line = strings.TrimLeft(line[size:], " \t")
	}
	return ""
}

// htmlEnd is the end of the HTML block that starts at an offset. Unlike CommonMark, it does not let one that is
// never closed take the rest of the page. The next opener of its kind ends the search, which keeps that linear.
func htmlEnd(text string, at int, first string) int {
	closer := htmlCloser(strings.TrimSpace(first))
	for line := range (Range{at, len(text)}).Lines(text) {
		if line.Start > at && htmlCloser(strings.TrimSpace(line.Of(text))) == closer {
			break
		}
		if indexTag(line.Of(text), closer) >= 0 {
			return line.End
		}
	}
	return extend(text, at+len(first), func(line string, afterBlank bool) bool {
		return !afterBlank && htmlCloser(strings.TrimSpace(line)) != closer
	})
}

// indexTag is strings.Index for a closing tag, in any case, or for the end of a comment.
func indexTag(text, closer string) int {
	for at := 0; ; at++ {
		next := strings.Index(text[at:], closer[:2])
		if next < 0 {
			return -1
		}
		at += next
		if strings.EqualFold(text[at:min(at+len(closer), len(text))], closer) {
			return at
		}
	}
}

// openHTML is what an HTML block lacks to end it, or "" if it has ended.
func (b Block) openHTML() string {
	if closer := htmlCloser(strings.TrimSpace(lineAt(b.Text, 0))); closer != "" && indexTag(b.Text, closer) < 0 {
		return closer
	}
	return ""
}

// Comment reports an HTML block that is a comment with an end, and gives the length up to there.
func (b Block) Comment() (size int, ok bool) {
	end := strings.Index(b.Text, commentEnd)
	return end + len(commentEnd), end >= 0 && strings.HasPrefix(strings.TrimSpace(b.Text), commentStart)
}

// Preformatted is the text of an HTML block, or of a part of one, as a browser shows that of <pre>.
func Preformatted(markup string) string {
	return strings.Trim(html.UnescapeString(formattingTag().ReplaceAllString(markup, "")), "\n")
}
