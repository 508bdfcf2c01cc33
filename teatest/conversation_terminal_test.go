package teatest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// tasksQuote is in the second of two sections named Usage.
const tasksQuote = "On expiry the timeout manager cancels the current task."

// research is a world with a manual on its site, and a Codex that cites it.
type research struct {
	*world
	codex  *fake.Codex
	manual string
}

func newResearch(t *testing.T) research {
	w, backend := codexWorld(t, `{}`)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	filler := strings.Repeat("<p>Gardens need water, sunlight and a patient keeper through the year.</p>", 30)
	r := research{w, backend, w.web.Site.Serve("/tasks", "text/html",
		"<title>Tasks</title><main><h1>Tasks</h1><h2 id=first>Usage</h2>"+filler+
			"<h2 id=timeouts>Usage</h2><p>"+tasksQuote+"</p>"+filler+"</main>")}
	cite := func(path string) string { return " ([docs](" + w.web.Site.URL + path + "))" }
	backend.OnQuery("How do timeouts work?",
		fake.CodexStream(fake.CodexAnswer("asyncio timeout", "The timeout manager cancels the task."+cite("/tasks"))...))
	backend.OnQuery("And in 3.10?", fake.CodexStream(fake.CodexAnswer("3.10",
		"Use wait for."+cite("/articles/1")+"\n\n## Why\n\nThe manager is newer."+cite("/tasks"))...))
	backend.OnQuery("Shorter?", fake.CodexStream(fake.CodexFromMemory("It cancels.")...))
	backend.OnQuery("Any traps?",
		fake.CodexStream(fake.CodexAnswer("traps", "Shielded tasks go on."+cite("/articles/2"))...))
	backend.OnQuery("Which task?", fake.CodexStream(fake.CodexAnswer("task", "The one that entered the block.")...))
	return r
}

func (r research) lastMessages() []string {
	requests := r.codex.Requests(fake.CodexResponses)
	return requests[len(requests)-1].Messages()
}

// converse asks and follows up twice, in an app that has just started.
func (r research) converse(term *terminal) {
	term.see("F3 Codex")
	term.press("F3")
	term.see("New conversation ›", "Signed in")
	term.submit("How do timeouts work?")
	term.see("cancels the task. [1]", "1 source")
	term.press("a")
	term.see("Follow-up ›")
	term.submit("And in 3.10?")
	term.see("Use wait for. [2]", "is newer. [1]", "2 turns")
	term.press("a")
	term.submit("Shorter?")
	term.see("It cancels.", "Codex made no search", "3 turns")
}

// resumeAndExport goes on with the conversation in a new app, pins a passage of a source, asks about it,
// and saves the brief.
func (r research) resumeAndExport(term *terminal) (brief string) {
	term.see("F3 Codex")
	term.press("F3")
	term.see("New conversation ›", "earlier conversations: “How do timeouts work?”")
	term.press("Tab", "a")
	term.see("Follow-up ›", "It cancels.")
	term.submit("Any traps?")
	term.see("Shielded tasks go on. [3]", "4 turns")
	if sent := r.lastMessages(); len(sent) != 7 || sent[0] != "How do timeouts work?" || sent[5] != "It cancels." {
		r.t.Errorf("sent %q", sent)
	}

	term.press("1")
	term.see("▌" + tasksQuote)
	term.press("v", "P")
	term.see("Note ›")
	term.typeText("First line")
	term.press("M-Enter")
	term.typeText("second line")
	term.see("second line")
	term.press("Enter")
	term.see("Pinned the passage and your note")
	term.press("Escape")
	term.see("4 turns")
	term.press("1")
	term.see("▌" + tasksQuote)
	term.press("v", "a")
	term.see("Sent with your question", "> "+tasksQuote, "tokens", "Follow-up ›")
	term.submit("Which task?")
	term.see("This is from a private page", "(y/n)")
	term.press("y")
	term.see("The one that entered the block.", "5 turns")
	if sent := r.lastMessages(); len(sent) != 9 || !strings.Contains(sent[8], tasksQuote) ||
		strings.Contains(sent[8], "127.0.0.1") {
		r.t.Errorf("sent %q", sent)
	}

	term.press("F4")
	term.see("You and your agents")
	term.press("Tab", "]")
	term.see("Pins and notes", "First line second line")
	term.press("s")
	term.see("general-brief.md")
	term.press("Enter")
	term.see("Exported the brief")
	return r.read(filepath.Join(r.dir, "general-brief.md"))
}

// checkBrief opens each quote's citation as a reader of the brief would.
func (r research) checkBrief(brief string) {
	contains(r.t, brief, "Note: First line  \nsecond line", "How do timeouts work?\n",
		"\n#### Follow-up: And in 3.10?\n", "\n##### Why\n",
		"cancels the task. [[1]](", "go on. [[3]](", "Codex made no search", "\n3. [")
	excludes(r.t, brief, "\n4. [")
	citations := regexp.MustCompile(`(?m)^### \[Usage\]\((\S+)\) \[1\]\n\n> (.+)$`).FindAllStringSubmatch(brief, -1)
	if len(citations) != 1 {
		r.t.Fatalf("the brief cites %d quotes:\n%s", len(citations), brief)
	}
	for _, citation := range citations {
		contains(r.t, r.tool("fetch", object{"url": citation[1], "providers": []string{"direct"}, "max_bytes": 1024}).text(),
			citation[2])
	}
	var ids []string
	for _, request := range r.codex.Requests(fake.CodexResponses) {
		ids = append(ids, request.Header.Get("Session-Id"))
	}
	if len(slices.Compact(ids)) != 1 {
		r.t.Errorf("one conversation had the ids %q", ids)
	}
}

func TestAConversationOutlivesTheAppAndEndsInABrief(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			t.Parallel()
			r := newResearch(t)
			term := r.terminal(size[0], size[1], binary(t))
			r.converse(term)
			pid := term.panePID()
			term.press("q")
			awaitExit(t, pid)
			brief := r.resumeAndExport(r.terminal(size[0], size[1], binary(t)))
			r.checkBrief(brief)
			if r.succeed("library", "export", "--pins") != brief {
				t.Error("the command's brief is not the app's")
			}
		})
	}
}

func TestAConversationAndItsBriefInsidePi(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	p := r.pi()
	term := p.interactive(100, 40)
	term.submit("/forage")
	r.converse(term)
	term.press("C-c")
	term.see("forage.ts")
	term.submit("/forage")
	r.checkBrief(r.resumeAndExport(term))
	term.press("C-c")
	term.see("Sources:")
	term.submit("Summarise this.")
	term.see(fake.ModelAnswer)
	contains(t, string(p.lastRequest().Body), tasksQuote, "/tasks#timeouts", "second line")
}

func TestAFollowUpOnATerminalKeepsTheSourcesNumbers(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	r.succeed("ask", "How do timeouts work?")
	term := r.terminal(80, 24, "sh", "-c", `"$0" ask -c 'Any traps?'; read -r _`, binary(t))
	term.see("go on. [2]", "[2] Title of docs", "940 tokens")
	excludes(t, term.screen(), "[1]")
}

func TestSlashForageOpensOnWhatThisPiSessionRead(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	p := r.pi()
	term := p.interactive(100, 40)
	term.submit("/name Timeout bug")
	term.lose("/name")
	p.model.Script(fake.Call("fetch",
		marshal(t, object{"url": r.manual, "providers": []string{"direct"}, "find": "expiry"})))
	term.submit("Read it.")
	term.see(fake.ModelAnswer)
	term.submit("/forage")
	term.see("┆"+tasksQuote, "agent-1 received only")
	term.press("Escape")
	term.see("Timeline of agent-1 · Timeout bug · ~/project")
	contains(t, r.succeed("library", "list"), "agent: Timeout bug · ~/project")
}

func TestANoteIsWrittenInTheUsersEditor(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	script := filepath.Join(w.home, "my editor.sh")
	w.write(script, `grep -q fail "$1" && { echo " kept" >> "$1"; exit 1; }; printf '\r\n\tindented\r\nlast\r\n' >> "$1"`)
	w.setenv("EDITOR=sh '" + script + "'")
	term := w.terminal(80, 24, binary(t), "library")
	term.see("Nothing here yet")
	term.press("Tab", "P")
	term.see("Note ›")
	term.typeText("fail")
	term.press("M-e")
	term.see("The editor", "Note › fail kept")
	term.press("C-u")
	term.typeText("first")
	term.press("M-e")
	term.see("Kept the note", "3 lines")
	contains(t, w.succeed("library", "list", "general", "--json"), `"note":"first\n\tindented\nlast"`)
}
