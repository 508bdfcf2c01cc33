package reader

import (
	"os"
	"strings"
	"testing"
)

func TestCodeIsReachedByOneKeyAndCopiedBare(t *testing.T) {
	copied := watchClipboard(t)
	long := strings.TrimSuffix(numbered("x := %d\n\n", 1000), "\n\n")
	h := show(t, "Intro.\n\n"+numbered("Filler %d.\n\n", 30)+
		"1. Step:\n\n   ```make\n   all:\n   \tcc a.c\n   ```\n\n```go\n"+long+"\n```\n\nEnd.", 40, 10)
	h.keys("c")
	h.wantOnScreen("cc a.c")
	h.wantStatus("Code, 2 lines")
	h.keys("y")
	equal(t, "code in a list", copied(), "all:\n\tcc a.c")
	h.keys("c", "c", "c")
	h.wantNotice("no code below")
	h.keys("y")
	equal(t, "code of several parts", copied(), long)
	h.keys("G", "C", "C", "y")
	equal(t, "the code before", copied(), "all:\n\tcc a.c")
}

func TestATranscriptIsCopiedAsItWouldBeTyped(t *testing.T) {
	copied := watchClipboard(t)
	for code, want := range map[string]string{
		">>> def f():\n...     return 1\n...\n>>> f()\n1\n... more output": "def f():\n    return 1\n\nf()",
		">>> import os\n\n>>> if os:\n...     1\n1\n>>> 2":                 "import os\n\nif os:\n    1\n\n2",
		"$ make \\\n  all\n$ ls":                                           "make \\\n  all\nls",
		"$ cat <<E\ntext\nE":                                               "$ cat <<E\ntext\nE",
	} {
		h := show(t, "```\n"+code+"\n```", 40, 10)
		h.keys("c", "y")
		equal(t, "copied", copied(), want)
		h.keys("c", "reader.copy_plain")
		equal(t, "copied as it reads", copied(), code)
	}
}

func TestProseCopiesAsMarkdownOrAsPlainText(t *testing.T) {
	copied := watchClipboard(t)
	const first = "A **bold** [link](/a)\nand `code` &amp; more."
	h := show(t, first+"\n\n## Head\n\n1. one\n   - inner\n1. two\n\n> quoted\n\na|b\n-|-\n |*2*\n", 20, 10)
	h.keys("v", "y")
	equal(t, "Markdown", copied(), first)
	h.keys("v", "reader.copy_plain")
	equal(t, "plain text", copied(), "A bold link and code & more.")
	h.keys("reader.copy_plain")
	equal(t, "the page", copied(),
		"A bold link and code & more.\n\nHead\n\n1. one\n   - inner\n2. two\n\nquoted\n\na\tb\n2")
}

func TestLinksWithinThePageLeaveItWithItsAddress(t *testing.T) {
	copied := watchClipboard(t)
	const code = "\n\n```\ncalls[0](#x)\n```"
	h := show(t, "See [usage](#usage), not `[a](#b)`."+code, 40, 10)
	const want = "See [usage](" + pageURL + "#usage), not `[a](#b)`."
	h.keys("v", "y")
	equal(t, "the passage", copied(), want)
	h.keys("reader.copy_all")
	equal(t, "the page", copied(), want+code)
}

func TestPipeGivesTheTextAsInputOnly(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SHELL", "/bin/sh")
	const code = "$(touch made) `touch made`; touch made"
	h := show(t, "Intro.\n\n```sh\n"+code+"\n```", 60, 10)
	h.keys("c", "reader.pipe")
	h.wantStatus("Pipe the code to")
	h.keys("cat > got", "enter")
	h.wantNotice("printed nothing")
	got, _ := os.ReadFile("got")
	equal(t, "the input", string(got), code+"\n")
	if _, err := os.Stat("made"); err == nil {
		t.Fatal("the text ran as a command")
	}

	h.keys("reader.pipe", "head -1", "enter")
	h.wantNotice("Intro.")
	h.keys("reader.pipe", "echo oops >&2; exit 3", "enter")
	h.wantNotice("failed (exit status 3). oops")

	h.keys("reader.pipe", `tr a-z A-Z; printf '\033[2J'`, "enter")
	h.wantOnScreen("INTRO.")
	h.wantStatus("Output of tr")
	wantInert(t, h.View())
	h.keys("esc")
	h.wantOnScreen("Intro.")
	equal(t, "leaving", len(all[LeaveEvent](h.events)), 0)
}

func TestEscStopsAPipedCommand(t *testing.T) {
	h := show(t, "Text.", 60, 10)
	h.keys("reader.pipe", "sleep 600")
	h.send(keyMsg("enter"))
	h.wantStatus("Running sleep 600")
	h.keys("esc")
	equal(t, "the status", h.Status(), "")
	equal(t, "notices", len(h.sent), 0)
}

func TestAPipedCommandThatNeverStopsWritingIsStopped(t *testing.T) {
	output, err := runFilter(t.Context(), "yes", "")
	if err == nil || !strings.Contains(err.Error(), "8 MiB") || len(output) > maxOutput {
		t.Fatalf("%d bytes, and %v", len(output), err)
	}
}
