package docx

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/internal/lazy"
	"forage/providers/internal/unread"
)

// margins writes each different paragraph or table of the page headers and footers once.
func (main *part) margins(settings *node, m marks) string {
	var out strings.Builder
	seen := map[string]bool{}
	unused := main.unusedMargins(settings)
	for _, member := range slices.Concat(main.byType["header"], main.byType["footer"]) {
		root, inMember := main.optional(member), m
		if root == nil {
			continue
		}
		if unused[member] {
			inMember.omission = cmp.Or(m.omission, hidden)
		}
		margin := main.part(member)
		margin.inMargin = true
		for _, block := range root.children {
			key := margin.trial(block, m)
			if !seen[key] && main.failure() == nil {
				out.WriteString(margin.blocks(inMember, block))
			}
			seen[key] = seen[key] || !unused[member]
		}
	}
	return out.String()
}

// trial gives all that a block holds without counting any of it, so that what is repeated is counted once.
func (p *part) trial(block *node, m marks) string {
	c, d, trial := *p.conversion, *p.document, *p
	c.account, c.full = &unread.Account{}, true
	c.footnotes, c.comments, c.unwritten = &noteList{}, &noteList{}, nil
	d.conversion, d.notes, d.numbering = &c, nil, nil
	trial.document, trial.fields = &d, nil
	return trial.blocks(m, block)
}

// unusedMargins finds the members that are only for first or even pages, in a document that sets none apart.
func (main *part) unusedMargins(settings *node) map[string]bool {
	shown := map[string]bool{
		"first": slices.ContainsFunc(main.sections, func(section *node) bool { return section.child("titlePg").on() }),
		"even":  settings.child("evenAndOddHeaders").on(), "default": true, "": true,
	}
	unused := map[string]bool{}
	for _, section := range main.sections {
		for _, reference := range section.children {
			member := main.members[reference.attr("id")]
			wasUnused, met := unused[member]
			unused[member] = !shown[reference.attr("type")] && (wasUnused || !met)
		}
	}
	return unused
}

// barePageNumber matches a line such as "- # -" or "Page # of #".
var barePageNumber = lazy.Regexp(`(?i)^(?:[\s\pZ\pP|]|pages?|pg|p|of|seite|von|p[aá]gina|de|di|sur|van|strona|z|` +
	`страница|стр|из|第|共|页|頁|ページ|페이지)*$`)

func (in *inline) isBarePageNumber() bool {
	return in.hasPageNumber && barePageNumber().MatchString(in.plain()) &&
		!in.has(func(s span) bool { return s.markup != "" })
}
