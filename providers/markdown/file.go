package markdown

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/lazy"
	"forage/providers/internal/structure"
)

// maxName bounds the title of a definition or a value.
const maxName = 200

// File is a page that is one file of lines: plain text, or nothing but code or data.
type File struct {
	// Code has no fences if the page has none.
	Code

	text   string
	parsed derived[structure.File]
}

// File is nil for any other page.
func (d *Document) File() *File {
	return d.file.get(func() *File {
		whole := Range{0, len(strings.TrimRight(d.Text, "\n"))}
		file := &File{Code: Block{Kind: Verbatim, Text: whole.Of(d.Text)}.Code(), text: d.Text}
		switch {
		case d.Text == "":
			return nil
		case strings.Contains("{[", d.Text[:1]) && json.Valid([]byte(d.Text)): // as some hosted providers give it
			file.Language = "json"
		case d.IsPlain():
		case FenceOf(lineAt(d.Text, 0)) != "" && FirstBlock(d.Text).Range() == whole:
			file.Code = FirstBlock(d.Text).Code()
		default:
			return nil
		}
		return file
	})
}

// IsCode reports a file of code or data, not of plain text.
func (f *File) IsCode() bool { return f != nil && (f.Language != "" || f.Opening.Len() > 0) }

func (f *File) structure() structure.File {
	return f.parsed.get(func() structure.File { return structure.Parse(f.Body.Of(f.text), f.Language) })
}

func (f *File) inPage(span structure.Span) Range {
	return Range{f.Body.Start + span.Start, f.Body.Start + span.End}
}

// Parts gives the statements or members directly inside an entry, or inside one of its parts. What lies around them
// holds them together: a signature, an else, a closing bracket.
func (f *File) Parts(of Range) (parts []Range) {
	if f.structure() == nil {
		return nil
	}
	for _, part := range f.structure().Parts(structure.Span{Start: of.Start - f.Body.Start, End: of.End - f.Body.Start}) {
		parts = append(parts, f.inPage(part))
	}
	return parts
}

// valueAt follows a JSON Pointer.
func (f *File) valueAt(pointer string) (value Range, found bool) {
	if !f.IsCode() {
		return Range{}, false
	}
	data, isData := f.structure().(*structure.Data)
	if !isData {
		return Range{}, false
	}
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	span, found := data.Find(pointer)
	return f.withLineEnd(f.inPage(span)), found
}

var reference = lazy.Regexp(`\$ref["']?: *["']#(/[^"'\n]+)`)

// References gives the values of a file that a part of it names by $ref, each once.
func (d *Document) References(part Range) (values []Range) {
	const most = 64
	for _, match := range reference().FindAllStringSubmatch(part.Of(d.Text), most) {
		if value, found := d.File().valueAt(match[1]); found && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func (f *File) withLineEnd(r Range) Range {
	if strings.HasPrefix(f.text[r.End:], "\n") {
		r.End++
	}
	return r
}

// fileEntries lists a file's definitions or values. Each opens by its lines, as it would on GitHub too,
// unless it is a value that shares them.
func (d *Document) fileEntries(f *File) (entries []Entry) {
	if f.structure() == nil {
		return nil
	}
	found := f.structure().Entries()
	for _, e := range found {
		extent := f.withLineEnd(f.inPage(e.Span))
		entry := Entry{
			Title: clean.Cut(clean.Line(e.Name[:RuneStart(e.Name, maxTitle)]), maxName), Offset: extent.Start,
			End: extent.End, Body: extent.Start, Parent: e.Parent, Fragment: LineFragment(d.LineSpan(extent)),
		}
		if e.Signature.End > 0 {
			entry.Signature = f.inPage(e.Signature)
		}
		if e.Parent >= 0 {
			entry.Depth = entries[e.Parent].Depth + 1
		}
		entry.Level = min(entry.Depth+1, TermLevel-1)
		if extent.Start > 0 && d.Text[extent.Start-1] != '\n' {
			entry.Fragment = structure.Pointer(found, len(entries))
		}
		entries = append(entries, entry)
	}
	return entries
}
