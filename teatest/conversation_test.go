package teatest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestAskContinuesTheSessionsLastConversation(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	if out := r.run("ask", "--continue", "why"); out.code != 2 ||
		!strings.Contains(out.stderr, "no conversation to continue") {
		t.Errorf("with nothing to continue: %+v", out)
	}
	r.succeed("ask", "How do timeouts work?")
	r.tool("codex_search", object{"queries": []string{"an agent's question"}}, "--session", "s")
	if sent := r.lastMessages(); len(sent) != 1 {
		t.Errorf("a tool's question came with %q", sent)
	}
	out := r.run("ask", "--continue", "Shorter?")
	contains(t, out.stderr, "Following up on “How do timeouts work?”", "Codex made no search")
	if sent := r.lastMessages(); strings.TrimSpace(out.stdout) != "It cancels." || len(sent) != 3 ||
		sent[0] != "How do timeouts work?" {
		t.Errorf("sent %q, printed %+v", sent, out)
	}

	r.codex.SetContextBytes(60)
	contains(t, r.run("ask", "-c", "Any traps?").stderr, "no longer sees its first 1 turn")
	r.codex.SetContextBytes(0)
	excludes(t, r.run("ask", "-c", "Which task?").stderr, "no longer sees")
	if sent := r.lastMessages(); len(sent) != 5 || sent[0] != "Shorter?" {
		t.Errorf("after a turn was dropped, sent %q", sent)
	}
	contains(t, r.succeed("library", "export", "--pins"), "# How do timeouts work?", "### Follow-up: Which task?")

	r.write(r.configPath(), `{"library":{"history":false}}`)
	contains(t, r.run("ask", "-c", "more").stderr, "History is off")
}

// An answer with no phase is stored as every answer was before phases were kept.
func TestAStoredAnswerKeepsItsPhase(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	backend.OnQuery("cats", fake.CodexStream(fake.CodexMessage("", "They purr."), fake.CodexCompleted))
	w.succeed("ask", "cats")
	excludes(t, w.succeed("ask", "-c", "--json", "dogs"), "phase")
	w.succeed("ask", "-c", "owls")
	if got := backend.Requests(fake.CodexResponses)[2].Phases(); !slices.Equal(got, []string{"", "final_answer"}) {
		t.Errorf("sent %q", got)
	}
}

func TestTheCacheNeverAnswersAFollowUp(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"freshness":"cached"}`)
	for _, args := range [][]string{{"cats"}, {"-c", "why"}, {"dogs"}, {"-c", "why"}, {"why"}, {"cats"}, {"-c", "why"}} {
		w.succeed(append([]string{"ask"}, args...)...)
	}
	var firsts []string
	ids := map[string]bool{}
	for _, request := range backend.Requests(fake.CodexResponses) {
		firsts = append(firsts, fmt.Sprint(request.Messages()[0], len(request.Messages())))
		ids[request.Header.Get("Session-Id")] = true
	}
	if got := strings.Join(firsts, " "); got != "cats1 cats3 dogs1 dogs3 why1 cats3" || len(ids) != 4 {
		t.Errorf("sent %s, in %d conversations", got, len(ids))
	}
}

func TestTheToolLabelsAnAnswerMadeWithoutASearch(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	backend.OnQuery("bare", fake.CodexStream(fake.CodexFromMemory("Blue.")...))
	backend.OnQuery("cited", fake.CodexStream(fake.CodexFromMemory("Red. ([a](https://a.example/))")...))
	result := w.tool("codex_search", object{"queries": []string{"bare", "cited", "searched"}})
	for i, want := range []any{true, true, nil} {
		if got := result.detail("successes", i, "noSearch"); got != want {
			t.Errorf("answer %d has noSearch %v", i, got)
		}
	}
	contains(t, result.text(), `made no search for "bare"`)
	if strings.Count(result.text(), "no search") != 1 {
		t.Errorf("got %s", result.text())
	}
}

func TestOnlyCompletedTurnsAreFollowedUp(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	r.codex.OnQuery("stall", fake.CodexStream(fake.CodexDelta("Half of"), make(chan struct{})))
	r.codex.OnQuery("refuse", fake.CodexStream(fake.CodexFailed("cyber_policy", "No.")))
	a := r.app(80, 24, ui.Options{Pane: "codex", Input: "How do timeouts work?"})
	a.see("1 source")
	a.press("a")
	a.submitToCodex("stall")
	a.see("Half of", "cancels the task. [1]")
	a.press("a")
	a.submitToCodex("refuse")
	a.see("still answering")
	a.press("esc")
	a.sweep("No answer. Cancelled.", "Follow-up › refuse")
	a.lose("Half of")
	a.press("enter")
	a.sweep("usage policy", "cancels the task. [1]")
	a.press("a")
	a.submitToCodex("Any traps?")
	a.see("go on. [2]", "2 turns")
	if sent := r.lastMessages(); len(sent) != 3 {
		t.Errorf("sent %q", sent)
	}
	a.press("ctrl+l")
	a.see("New conversation ›")
	a.submitToCodex("Which task?")
	a.see("entered the block")
	if sent := r.lastMessages(); len(sent) != 1 {
		t.Errorf("a new conversation came with %q", sent)
	}

	a.press("f4")
	a.see("answer Which task?", "answer Any traps?")
	a.press("down", "j")
	a.see("a follow up")
	a.press("a")
	a.see("Follow-up › on “How do timeouts work?”")
	a.submitToCodex("Shorter?")
	a.see("3 turns")
	a.press("esc")
	a.sweep("2 conversations", "↳ Shorter?")
}

func TestALocalFileIsSentOnlyOnceConfirmedAndNeverReachesAnAgent(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	path := filepath.Join(r.dir, "plans.md")
	r.write(path, "# Plans\n\nThe zebrafish launch is in May.\n")
	r.codex.OnQuery("When?", fake.CodexStream(fake.CodexFromMemory("The zebrafish comes in May.")...))
	r.codex.OnQuery("Sure?", fake.CodexStream(fake.CodexFromMemory("Yes, the zebrafish does.")...))
	a := r.app(80, 24, ui.Options{Pane: "fetch", Input: path})
	a.see("launch is in May")
	a.press("a")
	a.sweep("New conversation ›", "This is from a local file", "> The zebrafish launch", " B · about")
	a.press("esc")
	a.see("[F2 Fetch]")
	a.press("a")
	a.see("Sent with your question")
	a.submitToCodex("When?")
	a.see("(y/n)")
	a.press("n")
	a.see("› When?")
	if sent := r.codex.Requests(fake.CodexResponses); len(sent) > 0 {
		t.Fatalf("sent %v", sent)
	}
	a.press("enter")
	a.see("(y/n)")
	a.press("y")
	a.see("comes in May.", "no search")
	a.press("a")
	a.submitToCodex("Sure?")
	a.see("2 turns")
	a.press("p")
	a.see("Pinned the answer")
	a.quit()
	if sent := r.lastMessages(); !strings.Contains(sent[0], "launch is in May") || strings.Contains(sent[0], r.dir) {
		t.Errorf("sent %q", sent)
	}
	contains(t, r.succeed("search", "-p", "library", "zebrafish"), "Yes, the zebrafish")
	excludes(t, r.tool("search", object{"query": "zebrafish", "providers": []string{"library"}}).text(), "May", "does")
	for id := range 5 {
		excludes(t, r.tool("fetch", object{"url": fmt.Sprint("forage://library/", id), "providers": []string{"auto"}}).text(),
			"zebrafish")
	}
}

func TestTwoAppsEditingOneNoteLoseNeitherText(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	one, other := w.app(80, 24, ui.Options{Pane: "library"}), w.app(80, 24, ui.Options{Pane: "library"})
	one.press("tab", "P")
	one.answerPrompt("Note", "base")
	other.press("tab")
	for _, a := range []*app{one, other} {
		a.see("note   base")
		a.press("P")
		a.see("Note › base")
	}
	one.answerPrompt("Note", "mine")
	one.see("Saved the note")
	other.answerPrompt("Note", "theirs")
	other.see("both texts")
	contains(t, w.succeed("library", "export", "--pins"), "mine\n\ntheirs")
}

func TestTheLibraryListsAndShowsEntriesWithWhatTheAgentReceived(t *testing.T) {
	t.Parallel()
	r := newResearch(t)
	part := r.tool("fetch", object{"url": r.manual, "providers": []string{"direct"}, "max_bytes": 1024}, "--session", "s")
	r.tool("fetch", object{"url": r.manual, "providers": []string{"direct"}, "find": "expiry"}, "--session", "s")
	type entry struct {
		ID       int
		Find     string
		Received [][2]int
	}
	var entries []entry
	for line := range strings.Lines(r.succeed("library", "list", "agent-1", "--json")) {
		entries = append(entries, entry{})
		if json.Unmarshal([]byte(line), &entries[len(entries)-1]) != nil {
			t.Fatalf("not JSON: %s", line)
		}
	}
	if len(entries) != 2 || len(entries[0].Received) == 0 ||
		fmt.Sprint(entries[1].Received) != fmt.Sprintf("[[0 %v]]", part.detail("nextOffset")) {
		t.Fatalf("got %+v", entries)
	}
	text, quoted := r.succeed("library", "show", fmt.Sprint(entries[0].ID)), ""
	for _, part := range entries[0].Received {
		quoted += text[part[0]:part[1]]
	}
	contains(t, quoted, tasksQuote)
	if len(quoted) > len(text)/2 {
		t.Errorf("received %q", quoted)
	}
	contains(t, r.succeed("library", "show", "--json", fmt.Sprint("forage://library/", entries[0].ID)),
		`"kind":"page"`, tasksQuote)
	contains(t, r.succeed("library", "list", "--json"), `"name":"agent-1"`, `"folder":`+marshal(t, r.dir))
	for id, code := range map[string]int{"999": 1, "first": 2} {
		if out := r.run("library", "show", id); out.code != code || out.stdout != "" {
			t.Errorf("show %s: %+v", id, out)
		}
	}

	a := r.app(80, 24, ui.Options{Pane: "library"})
	a.see("agent-1 · ", "got ", "~/project")
	a.press("down", "j", "enter")
	a.sweep("received only bytes 0-", "┆Gardens")
}
