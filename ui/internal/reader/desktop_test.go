package reader

import (
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
)

// watchClipboard gives a function that reads the last text sent to the terminal's clipboard.
func watchClipboard(t *testing.T) func() string {
	var screen strings.Builder
	realTerminal, realClipboard := terminal, localClipboard
	terminal, localClipboard = func() (io.Writer, bool) { return &screen, true }, func(string) error { return nil }
	t.Cleanup(func() { terminal, localClipboard = realTerminal, realClipboard })
	t.Setenv("TMUX", "")
	t.Setenv("STY", "")
	return func() string {
		defer screen.Reset()
		text, err := base64.StdEncoding.DecodeString(
			strings.TrimSuffix(strings.TrimPrefix(screen.String(), "\x1b]52;c;"), "\a"))
		if err != nil {
			t.Fatalf("%q: %v", screen.String(), err)
		}
		return string(text)
	}
}

func TestCopyTakesTheLinkThePassageOrTheAddress(t *testing.T) {
	copied := watchClipboard(t)
	const text = "One [link](/a).\x1b[2J\n\nTwo."
	h := show(t, text, 40, 10)
	for keys, want := range map[string]string{
		"y": pageURL, "tab y esc": "https://example.org/a", "v j y": "Two.",
		"reader.copy_all": "One [link](/a).\n\nTwo.",
	} {
		h.keys(strings.Fields(keys)...)
		equal(t, keys, copied(), want)
	}
}

func TestALongLinkWrapsAndStaysWhole(t *testing.T) {
	copied := watchClipboard(t)
	address := "https://example.org/" + strings.Repeat("a-b.c/", 26) + "long"
	h := show(t, strings.Repeat("語", 200)+" "+address, 40, 24)
	h.wantFit()
	equal(t, "the text", strings.Join(strings.Fields(h.screen()), ""), strings.Repeat("語", 200)+address)
	h.keys("tab", "y", "enter")
	equal(t, "copied", copied(), address)
	equal(t, "followed", last[FollowEvent](h, h.events).URL, address)
}

func TestSaveAsksBeforeItReplacesAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	h := show(t, "# Text\n", 40, 10)
	saveAs := func(path string) {
		h.keys("s")
		h.run(last[pane.PromptMsg](h, h.sent).Submit(path))
	}
	contents := func() string {
		data, _ := os.ReadFile("the-page.md")
		return string(data)
	}
	saveAs(" . ")
	const first = "# Text\n\nSource: <" + pageURL + ">\n"
	equal(t, "the file", contents(), first)

	h.run(h.Replace(Content{Document: markdown.Parse("New")}))
	saveAs("the-page.md")
	equal(t, "the file before the answer", contents(), first)
	h.run(last[pane.ConfirmMsg](h, h.sent).Yes())
	equal(t, "the file", contents(), "New\n")

	saveAs("missing/page.md")
	h.wantNotice("Not saved: no such file or directory")
}

func TestBrowserGetsOnlyWebAddressesAndNoShell(t *testing.T) {
	program := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|' \"$@\" > \"$0.args\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BROWSER", program+"-missing:"+program+" --new-tab %s")
	h := show(t, "[a](https://example.org/?a=$HOME;b) [b](file:///notes.txt)", 40, 10)
	h.keys("tab", "o")
	h.wantNotice("Opened")
	var args []byte
	for deadline := time.Now().Add(time.Minute); len(args) == 0 &&
		time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		args, _ = os.ReadFile(program + ".args")
	}
	equal(t, "arguments", string(args), "--new-tab|https://example.org/?a=$HOME;b|")
	h.keys("tab", "o")
	h.wantNotice("Only an http or https address")

	t.Setenv("BROWSER", program+"-missing")
	h.keys("esc", "o")
	h.wantNotice("No browser opened")
}

func TestABrowserCommandMayQuoteItsWords(t *testing.T) {
	commands := browserCommands(`"/opt/My Browser/run" -P 'Work profile' "%s"`, "https://example.org/")
	equal(t, "words", strings.Join(commands[0].Args, "|"), "/opt/My Browser/run|-P|Work profile|https://example.org/")
}
