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
	"forage/providers/markdown"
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
}

type notebookOutput struct {
	Type    string `json:"output_type"`
	Text    notebookText
	Data    map[string]notebookText
	Error   string `json:"ename"`
	Message string `json:"evalue"`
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
		return Result{}, wire.Fail(wire.Schema,
			"This notebook cannot be read: its JSON is damaged (%.120v). Get another copy, or mend it in an editor.", err)
	}
	for _, sheet := range book.Worksheets {
		book.Cells = append(book.Cells, sheet.Cells...)
	}
	name := strings.ToLower(cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language, "python"))
	var blocks []string
	for _, cell := range book.Cells {
		switch text := (cell.Source + cell.Input).trimmed(); {
		case text == "":
		case cell.Type == "markdown":
			blocks = append(blocks, markdown.CloseBlock(text))
		case cell.Type == "heading":
			blocks = append(blocks, markdown.Heading(cell.Level, clean.Line(text)))
		case cell.Type == "code":
			blocks = append(blocks, markdown.Fence(text, languages()[strings.ReplaceAll(name, "c++", "cpp")]))
		default:
			blocks = append(blocks, markdown.Fence(text, ""))
		}
		if shown := showOutputs(ctx, cell.Outputs, source.URL); shown != "" {
			blocks = append(blocks, "Output:", shown)
		}
	}
	document := readText(strings.Join(blocks, "\n\n"), markdownType, source)
	document.MediaType = notebookType
	return document, ctx.Err()
}

func showOutputs(ctx context.Context, outputs []notebookOutput, address *url.URL) string {
	var blocks []string
	for i := 0; i < len(outputs); i++ {
		output := outputs[i]
		// A stream is saved in as many pieces as it was flushed in.
		for ; output.Type == "stream" && i+1 < len(outputs) && outputs[i+1].Type == "stream"; i++ {
			output.Text += outputs[i+1].Text
		}
		blocks = append(blocks, output.show(ctx, address))
	}
	return markdown.Join(blocks...)
}

// show takes the richest form that is text.
func (o notebookOutput) show(ctx context.Context, address *url.URL) string {
	if written := cmp.Or(o.Data[markdownType], o.Data["text/latex"]); written != "" {
		return written.trimmed()
	}
	if markup := o.Data[htmlType]; markup != "" {
		if rendered, err := RenderHTML(ctx, string(markup), address); err == nil && !dom.Blank(rendered.Text) {
			return rendered.Text
		}
	}
	if o.Error != "" {
		o.Text = notebookText(o.Error + ": " + o.Message)
	}
	if text := withoutOverwrites(cmp.Or(o.Text, o.Data["text/plain"])).trimmed(); text != "" {
		return markdown.Fence(text, "text")
	}
	return ""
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
