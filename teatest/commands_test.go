package teatest

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"forage/teatest/fake"
)

func TestSearchCommand(t *testing.T) {
	w := newWorld(t)
	w.web.SetHits(tides, currents, fake.Hit{Title: "Elsewhere", URL: "https://other.org/"})
	w.web.Service("exa").Behave(fake.OutOfQuota)
	text := w.succeed("search", "high", "water", "-p", "brave,exa", "-n", "3", "--recency", "week",
		"--domain", "-other.org")
	contains(t, text, "- **exa**: Failed (", "1. [Tides](https://example.org/t)")
	excludes(t, text, "Elsewhere", "\x1b")
	contains(t, marshal(t, w.web.Service("brave").Requests()[0].Fields), "high water -site:other.org", "pw")

	var details object
	err := json.Unmarshal([]byte(w.succeed("search", "--json", "tides")), &details)
	if err != nil || dig(details, "results", 1, "title") != "Currents" {
		t.Errorf("got %v, %v", details, err)
	}
}

func TestFetchCommandPrintsTheWholePage(t *testing.T) {
	w := newWorld(t)
	text := manual(80)
	url := w.public(w.web.Site.Serve("/manual", "text/markdown", text))
	if out := w.run("fetch", "<"+url+">"); out.stdout != text+"\n" || out.stderr != "" {
		t.Errorf("got %d bytes of %d, and %q", len(out.stdout), len(text), out.stderr)
	}
	found := w.run("fetch", url, "--find", "word71")
	contains(t, found.stdout, "Chapter 71")
	contains(t, found.stderr, "Cached")
	excludes(t, found.stdout, "Chapter 70")
	contains(t, w.succeed("fetch", url, "--fresh", "--json"), `"text":"## Chapter 1\n`, `"totalBytes":`)
	if visits := w.web.Site.Visits(); len(visits) != 2 {
		t.Errorf("visits: %v", visits)
	}
}

func TestCommandsOnATerminalKeepLinesApart(t *testing.T) {
	w := newWorld(t)
	w.web.SetHits(fake.Hit{Title: "Tides", URL: "https://example.org/t", Snippet: "Call __init__ first."})
	url := w.web.Site.Serve("/log", "text/plain", "# one *two*\nthree")
	term := w.terminal(80, 24, "sh", "-c", `"$0" search -p exa tides; "$0" fetch "$1"; read _`, binary(t), url)
	term.see("Tides\n", "https://example.org/t", "Call __init__ first.\n", "\n# one *two*\nthree\n")
}

func TestExitCodes(t *testing.T) {
	w := newWorld(t)
	w.web.Behave(fake.BadKey)
	for line, want := range map[string]struct {
		code int
		says string
	}{
		"--version":                    {0, "forage 0."},
		"--help":                       {0, "--tool"},
		"--tool --help":                {0, "forage --tool NAME [JSON]"},
		"completion bash":              {0, "__start_forage"},
		"__complete search -p brave,":  {0, "brave,tavily"},
		"search -p brave tides":        {1, "forage keys set brave"},
		"search -p brave --json tides": {1, `"failure":{"kind":"auth"`},
		"":                             {2, "needs a terminal"},
		"serch":                        {2, "The nearest is: search"},
		"completion fsh":               {2, "unknown command"},
		"search how to use --tool":     {2, "put -- before the query"},
		"__complete --tool":            {0, "--tool\theadless"},
		"fetch a.org b":                {2, "is not a URL or a file"},
		"search":                       {2, "needs some words to search for. See `forage search --help`"},
		"search --nope x":              {2, "unknown flag"},
		"search -n 0 x":                {2, "at least 1"},
		"search -p bing x":             {2, "no provider named"},
		"fetch ftp://example.org":      {2, "Only http and https"},
		"--tool search {} extra":       {2, "in quotes"},
	} {
		out := w.run(strings.Fields(line)...)
		contains(t, out.stdout+out.stderr, want.says)
		if out.code != want.code {
			t.Errorf("forage %s exited %d", line, out.code)
		}
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	w := newWorld(t)
	command := w.command("fetch", w.web.Site.Serve("/manual", "text/markdown", manual(500)))
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = stdout.Read(make([]byte, 10))
	_ = stdout.Close()
	if err := command.Wait(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v, and %q", err, &stderr)
	}
}

// With CI set, or TERM naming tmux, the library would not ask the terminal anything, and this would prove nothing.
func TestHeadlessModeAsksASilentTerminalNothing(t *testing.T) {
	w := newWorld(t)
	w.setenv("TERM=xterm-256color")
	command := w.command("--tool", "list")
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	out, _ := io.ReadAll(terminal)
	if err := command.Wait(); err != nil || !json.Valid(out) || bytes.IndexByte(out, 0x1b) >= 0 {
		t.Errorf("%v: %q", err, out)
	}
}
