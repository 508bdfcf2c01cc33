package epub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/archive"
)

// chapterID is an id in a chapter, or with none the chapter's start.
type chapterID struct{ chapter, id string }

// joiner writes chapters one after another, keeping their ids apart.
type joiner struct {
	book      archive.Archive
	fragments map[chapterID]string
	taken     map[string]bool
	out       strings.Builder
}

// nameFragments leaves an id as it is unless an earlier chapter has it.
func (j *joiner) nameFragments(ctx context.Context, chapter string) error {
	stem := strings.TrimSuffix(path.Base(chapter), path.Ext(chapter))
	name := func(id, wanted string) {
		if j.fragments[chapterID{chapter, id}] != "" {
			return
		}
		unique := wanted
		for n := len(j.taken); j.taken[unique]; n++ {
			unique = fmt.Sprint(wanted, "-", n)
		}
		j.fragments[chapterID{chapter, id}], j.taken[unique] = unique, true
	}
	err := j.eachBodyToken(ctx, chapter, func(token html.Token) {
		for _, attribute := range token.Attr {
			if isID(token, attribute) && j.taken[attribute.Val] {
				name(attribute.Val, stem+"-"+attribute.Val)
			} else if isID(token, attribute) {
				name(attribute.Val, attribute.Val)
			}
		}
	})
	name("", stem)
	return err
}

func isID(token html.Token, attribute html.Attribute) bool {
	return attribute.Val != "" && (attribute.Key == "id" || attribute.Key == "name" && token.DataAtom == atom.A)
}

func (j *joiner) write(ctx context.Context, chapter string) error {
	fmt.Fprintf(&j.out, `<section id="%s">`, html.EscapeString(j.fragments[chapterID{chapter, ""}]))
	defer j.out.WriteString("</section>")
	return j.eachBodyToken(ctx, chapter, func(token html.Token) {
		if token.DataAtom == atom.Img && !isExternal(chapter, attribute(token, "src")) {
			j.writeAltText(attribute(token, "alt"))
			return
		}
		for i, a := range token.Attr {
			if isID(token, a) {
				token.Attr[i].Val = j.fragments[chapterID{chapter, a.Val}]
			} else if a.Key == "href" && !isExternal(chapter, a.Val) {
				token.Attr[i].Val = j.link(chapter, a.Val)
			}
		}
		token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "href" && a.Val == "" })
		// XHTML may close any element in its start tag, and HTML would leave it open.
		var endTag string
		if token.Type == html.SelfClosingTagToken && token.DataAtom != atom.Br {
			token.Type, endTag = html.StartTagToken, "</"+token.Data+">"
		}
		j.out.WriteString(token.String() + endTag)
	})
}

// writeAltText stands in for a picture inside the archive, which has no address.
func (j *joiner) writeAltText(alt string) {
	alt = strings.TrimSpace(alt)
	if alt != "" {
		j.out.WriteString(" (Image: " + html.EscapeString(alt) + ") ")
	}
}

func isExternal(chapter, reference string) bool {
	member, _ := archive.Resolve(chapter, reference)
	return member == ""
}

// link is empty for a member that is no chapter.
func (j *joiner) link(chapter, reference string) string {
	member, id := archive.Resolve(chapter, reference)
	fragment := cmp.Or(j.fragments[chapterID{member, id}], j.fragments[chapterID{member, ""}])
	return (&url.URL{Fragment: fragment}).String()
}

func attribute(token html.Token, key string) string {
	for _, a := range token.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// eachBodyToken visits a chapter's tags and text, with its body as a div.
func (j *joiner) eachBodyToken(ctx context.Context, chapter string, visit func(html.Token)) error {
	text, err := j.book.Text(chapter)
	if err != nil {
		return err
	}
	tokenizer := html.NewTokenizer(text)
	tokenizer.AllowCDATA(true)
	tokenizer.SetMaxBuf(archive.MaxMarkup)
	for inBody := false; ctx.Err() == nil; {
		kind := tokenizer.Next()
		switch {
		case j.out.Len() > archive.MaxMarkup, errors.Is(tokenizer.Err(), html.ErrBufferExceeded):
			return archive.ErrTooMuchText
		case kind == html.ErrorToken && errors.Is(tokenizer.Err(), io.EOF):
			return nil
		case kind == html.ErrorToken:
			return archive.Damaged(chapter, tokenizer.Err())
		case kind == html.SelfClosingTagToken:
			tokenizer.NextIsNotRawText()
		}
		token := tokenizer.Token()
		if token.DataAtom == atom.Body {
			inBody, token.DataAtom, token.Data = true, atom.Div, "div"
		}
		if inBody && kind != html.CommentToken && token.DataAtom != atom.Html {
			visit(token)
		}
	}
	return ctx.Err()
}
