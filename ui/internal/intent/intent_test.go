package intent

import (
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/ui/internal/panetest"
)

func inFolder(t *testing.T) *engine.Engine {
	e := panetest.Engine(t)
	t.Chdir(t.TempDir())
	if err := os.Mkdir("docs", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"README.md", "docs/plan.md", "docs/tax return.txt"} {
		if err := os.WriteFile(name, []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func TestTextIsTakenForWordsAURLOrAPath(t *testing.T) {
	e := inFolder(t)
	for _, group := range []struct {
		inSearch, inFetch Kind
		texts             []string
	}{
		{Nothing, Nothing, []string{"", "  "}},
		{Words, Words, []string{
			"asyncio.timeout", "node.js", "os.path", "TCP/IP", "async/await", "docs", "3.14", "postgres:15", "std::vector",
			"C++", `"exact phrase"`, `""`, "?", "?. operator", "/etc/hosts format", "/dev/null vs /dev/zero", "// comment",
			"./configure fails", "~/.bashrc vs ~/.profile", "site:example.org tides", "file: not found", ".gitignore",
			"what does https://example.org/a say?", "https://example.org/a what is this", "how to write README.md",
			"http://localhost:3000 connection refused", "?example.com", "? /etc/hosts", "I/O error in a.pdf",
		}},
		{Words, Path, []string{"README.md", "reprot.pdf"}},
		{Words, URL, []string{"docs.rs", "logging.info", "ASP.NET", "threading.local"}},
		{URL, URL, []string{
			"https://example.org", "example.com", "<example.org/a.pdf>", "go.dev", "localhost:3000", "10.0.0.5/admin",
			"wiki.corp", "wiki.corp/page", "nas.local/a", "build:8080", "htps://wiki/a", "http:/wiki/a", "http//wiki/a",
			"postgres://me:secret@db/app", "me:secret@db", "http://10.0.0.5/My Plan.pdf",
		}},
		{Path, Path, []string{
			"./README.md", "docs/plan.md", "docs/plan.md#top", "docs/plna", "dcos/plan.md", "/no/such", "~/no such", "../x",
			"docs/tax return.txt", "docs/tax retrun.txt", `/no/such\ file`, "'/no/My Files/a'", "file:///no/such", `C:\a\b`,
		}},
	} {
		for _, text := range group.texts {
			if search, fetch := Of(e, text).Kind, OfAddress(e, text).Kind; search != group.inSearch || fetch != group.inFetch {
				t.Errorf("%q is of kinds %d and %d, want %d and %d", text, search, fetch, group.inSearch, group.inFetch)
			}
		}
	}
}

func TestTheLineSaysWhatEnterDoes(t *testing.T) {
	e := inFolder(t)
	for text, want := range map[string]string{
		"tides": "enter search", "example.org/a": "enter open the page at example.org", "./README.md": "enter open this file",
		"./REDME.md": "No file has that path.", "ftp://example.org": "Only http and https",
	} {
		if got := ansi.Strip(Of(e, text).Line("search", 76)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{"?example.com": "example.com", "?. operator": "?. operator"} {
		if got := Of(e, text).Text; got != want {
			t.Errorf("%q gives the words %q, want %q", text, got, want)
		}
	}
}
