package normalise

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

var (
	// bareLanguages are those that pages name with no prefix, as in class="rust".
	bareLanguages = dom.Words(
		`bash c cpp csharp css go haskell html java javascript js json kotlin lua perl php python ruby rust scala sh shell
		sql swift toml ts typescript xml yaml`)
	languageName = lazy.Regexp(`^[a-z][a-z0-9+#_-]{0,24}$`)
)

// languageOf looks on the block, on its code element, and on the wrappers that highlighters add.
func languageOf(pre *html.Node) string {
	places := []*html.Node{cmp.Or(dom.Find(pre, dom.Tag(atom.Code)), pre)}
	for n := pre; n != nil && len(places) < 5; n = n.Parent {
		places = append(places, n)
	}
	for i, n := range places {
		switch language := declaredLanguage(n, i < 2 || pre.DataAtom == atom.Table); language {
		case "":
		case "default": // Sphinx tries Python, and leaves the block plain if that fails
			if dom.Find(pre, func(n *html.Node) bool { return dom.Attr(n, "class") != "" }) != nil {
				return "python"
			}
			return "text"
		case "none", "plain", "plaintext", "nohighlight":
			return "text"
		case "python3":
			return "python"
		default:
			if languageName().MatchString(language) {
				return language
			}
		}
	}
	return ""
}

func declaredLanguage(n *html.Node, onBlock bool) string {
	if language := cmp.Or(dom.Attr(n, "data-language"), dom.Attr(n, "data-lang")); language != "" {
		return strings.ToLower(language)
	}
	bare := ""
	for class := range strings.FieldsSeq(strings.ToLower(dom.Attr(n, "class"))) {
		for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
			if language, ok := strings.CutPrefix(class, prefix); ok && (onBlock || prefix != "lang-") {
				language, _, _ = strings.Cut(language, ",")
				return language
			}
		}
		if onBlock && bareLanguages()[class] {
			bare = class
		}
	}
	return bare
}
