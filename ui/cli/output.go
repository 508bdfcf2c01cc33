package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printMarkdown renders for a terminal, and writes plain Markdown anywhere else.
func (p *program) printMarkdown(markdown string) error {
	if width, ok := p.prepareToRender(); ok {
		return reader.Print(p.stdout, markdown, width)
	}
	return p.printPlain(markdown)
}

func (p *program) printPlain(text string) error {
	_, err := io.WriteString(p.stdout, strings.TrimRight(text, "\n")+"\n")
	return err
}

// prepareToRender applies the theme and gives the width to render at, if stdout is a terminal.
func (p *program) prepareToRender() (width int, ok bool) {
	const readableWidth = 120
	width, _, err := term.GetSize(int(p.stdout.Fd()))
	if err != nil {
		return 0, false
	}
	config, _ := p.engine.Env().Load() // the call itself reports a bad file
	if config.Theme == settings.Themes[0] {
		theme.Detect()
	}
	theme.Use(config.Theme)
	return min(cmp.Or(width, 80), readableWidth), true
}

// writeJSON writes value as one line.
func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printDetails is --json: the details, with the failure if there was one.
func (p *program) printDetails(details tool.Details, failure error) error {
	if failure != nil {
		details["failure"] = wire.AsError(failure)
	}
	if err := writeJSON(p.stdout, details); err != nil {
		return err
	}
	return failure
}

// showProgress keeps one line on a terminal's stderr up to date; an empty line clears it.
func (p *program) showProgress(line string) {
	if !isTerminal(p.stderr) || !isTerminal(p.stdout) {
		return
	}
	if width, _, err := term.GetSize(int(p.stderr.Fd())); err == nil && width > 1 {
		fmt.Fprintf(p.stderr, "\r\x1b[K%.*s", width-1, line)
	}
}

// warnAbout reports what a call that succeeded still had to say.
func (p *program) warnAbout(statuses []engine.Status, fallback bool) {
	for _, status := range statuses {
		// Among named providers a failure is part of the output.
		if fallback && status.Err != nil {
			p.warn(status.Provider + " failed: " + status.Err.Message)
		}
	}
	p.warn(engine.Notes(statuses)...)
}
