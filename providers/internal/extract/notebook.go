package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/decode"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/unread"
	"forage/providers/markdown"
	"forage/providers/picture"
	"forage/providers/wire"
)

// notebook is a Jupyter file of format 4, or of format 3, which kept its cells in worksheets.
type notebook struct {
	Cells      []notebookCell
	Worksheets []struct{ Cells []notebookCell }
	Metadata   struct {
		Language struct{ Name string }     `json:"language_info"`
		Kernel   struct{ Language string } `json:"kernelspec"`
	}
}

type notebookCell struct {
	Type          string `json:"cell_type"`
	Source, Input notebookText
	Level         int
	Outputs       []notebookOutput
	Attachments   map[string]map[string]notebookText
}

type notebookOutput struct {
	Type    string `json:"output_type"`
	Text    notebookText
	Data    map[string]notebookText
	Error   string `json:"ename"`
	Message string `json:"evalue"`
	// Traceback has the steps that led to an error.
	Traceback []string
}

// notebookText is a string or a list of lines. Any other value is data for a widget, and reads as nothing.
type notebookText string

func (t *notebookText) UnmarshalJSON(raw []byte) error {
	lines := make([]string, 1)
	if json.Unmarshal(raw, &lines[0]) == nil || json.Unmarshal(raw, &lines) == nil {
		*t = notebookText(strings.Join(lines, ""))
	}
	return nil
}

func (t notebookText) trimmed() string {
	return strings.Trim(strings.TrimRight(clean.Text(string(t)), " \t\n"), "\n")
}

func isNotebook(body []byte) bool {
	if !bytes.Contains(body, []byte(`"nbformat"`)) {
		return false
	}
	var head struct {
		Nbformat          int
		Cells, Worksheets []struct{}
	}
	return json.Unmarshal(decode.Text(body, ""), &head) == nil && head.Nbformat > 0 &&
		(head.Cells != nil || head.Worksheets != nil)
}

// readNotebook leaves Markdown cells as they were written, so that their TeX survives.
func readNotebook(ctx context.Context, source Source) (Result, error) {
	var book notebook
	if err := json.Unmarshal(decode.Text(source.Body, source.ContentType), &book); err != nil {
		return Result{}, wire.Fail(wire.Unknown,
			"This notebook cannot be read: its JSON is damaged (%.120v). Get another copy, or mend it in an editor.", err)
	}
	for _, sheet := range book.Worksheets {
		book.Cells = append(book.Cells, sheet.Cells...)
	}
	name := strings.ToLower(cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language, "python"))
	var (
		blocks  []string
		account unread.Account
	)
	for _, cell := range book.Cells {
		switch text := (cell.Source + cell.Input).trimmed(); {
		case text == "":
		case cell.Type == "markdown":
			blocks = append(blocks, markdown.CloseBlock(cell.withAttachments(text, source)))
		case cell.Type == "heading":
			blocks = append(blocks, markdown.Heading(cell.Level, clean.Line(text)))
		case cell.Type == "code":
			blocks = append(blocks, markdown.Fence(text, languages()[strings.ReplaceAll(name, "c++", "cpp")]))
		default:
			blocks = append(blocks, markdown.Fence(text, ""))
		}
		if shown := showOutputs(ctx, cell.Outputs, source, &account); shown != "" {
			blocks = append(blocks, "Output:", shown)
		}
	}
	document := readText(strings.Join(blocks, "\n\n"), markdownType, source)
	document.MediaType, document.Notes = notebookType, notesOf(&account)
	document.Anchors = nil // its lines are those shown
	return document, ctx.Err()
}

func showOutputs(ctx context.Context, outputs []notebookOutput, source Source, account *unread.Account) string {
	var blocks []string
	for i := 0; i < len(outputs); i++ {
		output := outputs[i]
		// A stream is saved in as many pieces as it was flushed in.
		pieces := []string{string(output.Text)}
		for ; output.Type == "stream" && i+1 < len(outputs) && outputs[i+1].Type == "stream"; i++ {
			pieces = append(pieces, string(outputs[i+1].Text))
		}
		output.Text = notebookText(strings.Join(pieces, ""))
		blocks = append(blocks, output.show(ctx, source, account))
	}
	return markdown.Join(blocks...)
}

// show takes the richest form that is text.
func (o notebookOutput) show(ctx context.Context, source Source, account *unread.Account) string {
	if written := cmp.Or(o.Data[markdownType], o.Data["text/latex"]); written != "" {
		return written.trimmed()
	}
	if markup := o.Data[htmlType]; markup != "" {
		if rendered, err := RenderHTML(ctx, string(markup), source.URL); err == nil && !dom.Blank(rendered.Text) {
			return rendered.Text
		}
	}
	if target := figureOf(o.Data, source); target != "" {
		var w markdown.Writer
		w.Image("", target)
		return w.String()
	}
	for media := range o.Data {
		if strings.HasPrefix(media, "image/") { // its plain text only names it
			return account.Mark("picture", 0)
		}
	}
	if o.Error != "" {
		o.Text = notebookText(o.Error + ": " + o.Message)
	}
	if len(o.Traceback) > 0 && source.Full {
		o.Text += notebookText("\n" + strings.Join(o.Traceback, "\n"))
	} else if len(o.Traceback) > 0 {
		account.Omit("traceback", 0)
	}
	if text := withoutOverwrites(cmp.Or(o.Text, o.Data["text/plain"])).trimmed(); text != "" {
		return markdown.Fence(text, "text")
	}
	if _, isBlank := o.Data["text/plain"]; len(o.Data) > 0 && !isBlank {
		return account.Mark("output", 0)
	}
	return ""
}

// figureOf is the target for the picture among the forms of an output or an attachment, or "".
func figureOf(forms map[string]notebookText, source Source) string {
	add := func(media, encoding string) string {
		return source.figures.AddDataURL("data:" + media + encoding + "," + string(forms[media]))
	}
	if forms[picture.SVGType] != "" && forms["image/png"] == "" {
		return add(picture.SVGType, "")
	}
	return cmp.Or(add("image/png", ";base64"), add("image/jpeg", ";base64"))
}

// withAttachments points a Markdown cell's images at the pictures that came with it.
func (c notebookCell) withAttachments(text string, source Source) string {
	if len(c.Attachments) == 0 {
		return text
	}
	return markdown.Parse(text).RewriteTargets(func(written string) string {
		name, _ := url.PathUnescape(strings.TrimPrefix(written, "attachment:"))
		return cmp.Or(figureOf(c.Attachments[name], source), written)
	})
}

// withoutOverwrites keeps the last state of a line that a progress bar redrew.
func withoutOverwrites(text notebookText) notebookText {
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return notebookText(strings.Join(lines, "\n"))
}
