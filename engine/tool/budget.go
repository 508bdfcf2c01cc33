package tool

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"forage/engine/page"
)

// The output budget of every tool, footer included.
const (
	maxBytes = 51200
	maxLines = 2000
)

// The part of the budget kept for a reply's resume text.
const (
	resumeBytes = 4000
	resumeLines = 70
)

// Overflow files are deleted once this old, or beyond this many.
const (
	overflowPattern = "forage-output-*.md"
	overflowAge     = 24 * time.Hour
	overflowCount   = 200
)

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

func cutToBudget(text string) string { return page.Cut(text, maxBytes, maxLines-1) }

// fit returns the reply's text or, if that is over budget, its start and a footer that names
// the file holding all of it.
func (r reply) fit() string {
	lines := countLines(r.text)
	if len(r.text) <= maxBytes && lines <= maxLines {
		return r.text
	}
	where := "The full output could not be saved: check that the temporary folder is writable."
	if path, err := saveOverflow(r.text); err == nil {
		where, r.details["fullOutputPath"] = "Full output: "+path, path
	}
	footer := fmt.Sprintf("\n\n[Truncated: %d total lines (%s). %s]", lines, formatSize(len(r.text)), where)
	roomBytes, roomNewlines := maxBytes-len(footer), maxLines-3
	if r.resume == nil {
		return page.Cut(r.text, roomBytes, roomNewlines) + footer
	}
	shown := page.Cut(r.text, roomBytes-resumeBytes-2, roomNewlines-resumeLines-2)
	return shown + "\n\n" + page.Cut(r.resume(len(shown)), resumeBytes, resumeLines) + footer
}

// formatSize writes a size as Pi does.
func formatSize(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%dB", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1fKB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1fMB", float64(bytes)/(1<<20))
}

func saveOverflow(text string) (string, error) {
	pruneOverflow()
	file, err := os.CreateTemp("", overflowPattern)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

func pruneOverflow() {
	entries, _ := os.ReadDir(os.TempDir())
	var files []os.FileInfo
	for _, entry := range entries {
		if ours, _ := filepath.Match(overflowPattern, entry.Name()); ours {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for newer, file := range files {
		if newer >= overflowCount-1 || time.Since(file.ModTime()) > overflowAge {
			_ = os.Remove(filepath.Join(os.TempDir(), file.Name()))
		}
	}
}
