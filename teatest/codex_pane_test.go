package teatest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func (w *world) codexPane() *app { return w.app(80, 24, ui.Options{Pane: "codex"}) }

func (a *app) submitToCodex(text string) {
	a.typeText(text)
	a.press("enter")
}

func TestCodexPaneShowsTheSearchThenStreamsTheAnswer(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	frames := fake.CodexAnswer("tide tables", "Tides are **regular**. ([a.org](https://a.org/)) They come twice.")
	text := make(chan struct{})
	rest := make(chan struct{})
	backend.OnQuery("tides?",
		fake.CodexStream(slices.Insert(slices.Insert(frames, len(frames)-4, any(rest)), 4, any(text))...))
	a := w.codexPane()
	a.sweep("Ask Codex", "user@example.com", "live · medium")
	a.press("ctrl+t", "left", "down", "right")
	a.sweep("Options", "‹indexed›", "‹high›")
	a.press("enter")
	a.submitToCodex("tides?")
	a.sweep("Searching for “tide tables”", "indexed · high")
	close(text)
	a.sweep("Tides are regular. [1] They", "unfinished")
	a.press("p")
	a.see("Only a finished answer")
	close(rest)
	a.sweep("They come twice.", "[1] Title of a.org", "m-main · 940 tokens · 5h 88% left · 7d 60% left")
	contains(t, lastCodexBody(backend, fake.CodexResponses), `"indexed_web_access":true`, `"search_context_size":"high"`)
	a.press("p")
	a.see("Pinned")
	a.quit()
	contains(t, w.succeed("search", "-p", "library", "regular"), "Pinned. Tides are regular")
}

func TestCodexPaneCancelDropsThePartialTextThenAsksAgainAndRemembers(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	backend.Script(fake.CodexResponses, fake.CodexStream(fake.CodexDelta("The port is 80"), make(chan struct{})))
	a := w.app(80, 24, ui.Options{Pane: "codex", Input: "port"})
	a.see("The port is 80")
	a.press("esc")
	a.sweep("Cancelled", "ask again")
	a.lose("The port is 80")
	a.press("r")
	a.see("The answer to port.")
	a.quit()

	a = w.codexPane()
	eventually(t, func() error {
		a.press("up")
		return lacking(a.screen(), "› port")
	})
}

func TestCodexPaneOpensEachCitationAtItsOwnPassage(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	filler := strings.Repeat("<p>Gardens need water, sunlight and a patient keeper through the year.</p>", 40)
	w.web.Site.Serve("/tasks", "text/html",
		"<title>Tasks</title><main>"+filler+"<p>On expiry the timeout manager cancels the current task.</p>"+
			filler+"<p>Any deadline may be rescheduled afterwards.</p>"+filler+"</main>")
	link := " ([docs](" + w.web.Site.URL + "/tasks?utm_source=openai))"
	backend.OnQuery("q", fake.CodexStream(fake.CodexAnswer("q",
		"The timeout manager cancels the task."+link+" A deadline can be rescheduled."+link)...))
	a := w.codexPane()
	a.submitToCodex("q")
	a.see("1 source ")
	a.press("1")
	a.see("▌On expiry the timeout manager")
	a.press("esc")
	a.see("Sources")
	a.press("tab", "tab", "enter")
	a.see("▌Any deadline may be")

	a.press("f4")
	a.typeText("q")
	a.see("answer q")
	a.press("enter")
	a.see("cancels the task. [1] A deadline")
	a.press("tab", "tab", "enter")
	a.see("▌Any deadline may be")
}

func TestCodexPaneShowsAFinishedAnswerFromItsStart(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	frames := fake.CodexAnswer("q", "In short, yes.\n\n## Why\n\n"+strings.Repeat("A reason.\n\n", 40))
	rest := make(chan struct{})
	backend.OnQuery("q", fake.CodexStream(slices.Insert(frames, len(frames)-4, any(rest))...))
	a := w.app(80, 24, ui.Options{Pane: "codex", Input: "q"})
	a.see("A reason.", "unfinished")
	a.lose("In short")
	close(rest)
	a.see("In short, yes.")
	a.quit()
	contains(t, w.succeed("library", "export"), "### q\n", "\n#### Why\n")
}

func TestCodexPaneOpensInFetchWhatCodexCannotOrMayNotSee(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, standaloneOn)
	path := filepath.Join(w.dir, "plans.md")
	w.write(path, "The launch is in May.")
	a := w.codexPane()
	for address, text := range map[string]string{w.numbered("log"): "log line 0.", path: "launch is in May"} {
		a.press("f3")
		a.typeText(address)
		a.see("Open page ›", "enter open th")
		a.command("add the question to a batch")
		a.see("only questions")
		a.press("enter")
		a.see("[F2 Fetch]", text)
		a.press("f3", "ctrl+u")
	}
	if sent := slices.Concat(backend.Requests(fake.CodexResponses), backend.Requests(fake.CodexActions)); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestCodexPaneBatchHasAStateAndAPreviewForEach(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"batchSize":3}`)
	backend.OnQuery("slow", fake.CodexStream(make(chan struct{})))
	backend.OnQuery("blocked", fake.CodexStatus(429, `{"error":{"type":"usage_limit_reached","resets_in_seconds":3600}}`))
	a := w.codexPane()
	a.see("Ask Codex")
	for _, question := range []string{"good", "blocked", "slow"} {
		a.typeText(question)
		a.press("ctrl+t", "G", "enter")
	}
	a.sweep("1. good", "2. blocked", "fills a batch of 3")
	a.press("enter")
	a.sweep("✓ good", "The answer to good.", "✗ blocked", "usage limit", "Asking Codex", "1 running")
	a.press("enter")
	a.see("[1] Title of example.com")
	a.press("esc")
	a.see("✓ good", "1 running")
	a.press("esc")
	a.see("– slow", "✓ good")
	a.press("enter")
	a.see("[1] Title of example.com")
	a.press("esc", "j", "enter")
	a.see("No answer", "plus")
	a.resize(160, 45)
	a.press("k")
	a.see("3 conversations", "[1] Title of example.com")
}

func TestCodexPaneBrowsesAPage(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, standaloneOn)
	a := w.codexPane()
	a.typeText(" Example.com/guide ")
	a.see("enter open the page at example.com through Codex")
	a.press("enter")
	a.sweep("The guide", "See the notes", "Step 2 is here.", "to line 200 of 900")
	excludes(t, a.screen(), "L0", "L2", "\ue200", "†", "turn")

	backend.ExpireRefs()
	a.press("tab")
	a.see("a page on notes.example.org")
	a.press("enter")
	a.see("Notes begin.") // though the click's own window is in the middle of the page
	a.press("h")
	a.see("The guide")
	a.press("l")
	a.see("Notes begin.")
	a.press("h", "G")
	a.see("Step 199 is here.", "to line 364 of 900")
	eventually(t, func() error { // the count of lines shows before the reader has parsed them
		a.press("j")
		a.settle()
		return lacking(a.screen(), "Step 201 is here.")
	})

	a.submitToCodex("/step 777")
	a.see("“step 777” in Guide", "Step 776 is here.")
	a.command("find through Codex")
	a.see("Find through Codex")
	a.submitToCodex("nowhere")
	a.see("found no “nowhere”")
	a.press("h")
	a.see("Step 201 is here.")

	backend.Script(fake.CodexActions, fake.CodexOutput("Error parsing function call"))
	a.press("r")
	a.see("did not accept", "Step 199 is here.")
}

func TestACodexPageIsKeptOnceAndLeavesWithoutItsLinks(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{"standaloneEnabled":true}`)
	a := w.app(80, 24, ui.Options{Pane: "codex", Input: "example.com/guide"})
	a.see("to line 200 of 900")
	a.press("G")
	a.see("to line 364 of 900")
	a.press("g")
	a.see("See the notes")
	a.press("v", "J", "J", "p")
	a.see("Pinned the passage")
	a.press("s")
	saved := filepath.Join(w.dir, "guide.md")
	a.answerPrompt("Save as", saved)
	a.see("Saved")
	a.quit()
	contains(t, w.read(saved), "See the notes", "only the part of the page")
	brief := w.succeed("library", "export", "--pins")
	contains(t, brief, "See the notes")
	excludes(t, brief+w.read(saved), "codex:")
	if timeline := w.succeed("library", "list", "general"); strings.Count(timeline, " page ") != 1 {
		t.Errorf("the page is not listed once:\n%s", timeline)
	}
}

func TestCodexPanePageThatFailsOrIsCancelled(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, standaloneOn)
	backend.Script(fake.CodexActions, fake.CodexStream(make(chan struct{})))
	a := w.codexPane()
	a.submitToCodex("https://example.com/gone")
	a.sweep("Opening the page")
	eventually(t, func() error { return lacking(fmt.Sprint(backend.Requests(fake.CodexActions)), "/gone") })
	a.press("esc")
	a.see("Ask Codex")
	a.press("enter")
	a.sweep("The page did not load", "Cache miss", "open in Fetch")
	backend.AddPages(fake.CodexPage{URL: "https://example.com/gone", Lines: []string{"Back again."}})
	a.press("r")
	a.see("Back again.")
}

func TestCodexPaneLookups(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"standaloneEnabled":true,"searchContextSize":"low"}`)
	a := w.codexPane()
	for i, c := range []struct {
		toField              []string
		bad, refusal         string
		good, sent, answered string
	}{
		{nil, "", "location is empty", "Oslo", `"weather":[{"location":"Oslo"}]`, "Current Conditions: Cloudy"},
		{nil, "", "ticker is empty", "acme", `"finance":[{"ticker":"ACME","type":"equity"}]`, "98.0 USD"},
		{
			[]string{"right", "up", "up"}, "few", "Games must be a whole number", "3",
			`"league":"wnba","num_games":3,"tool":"sports"`, "Owls",
		},
		{nil, "Oslo", "written like +03:00", "+2", `"utc_offset":"+02:00"`, "The time in UTC+02:00"},
		{nil, "localhost/a.pdf", "private", codexPaper, `"pageno":0`, "returns no image"},
	} {
		a.command("lookups")
		a.see("Lookups")
		if i > 0 {
			a.press("right")
		}
		a.press(append([]string{"enter"}, c.toField...)...)
		a.submitToCodex(c.bad)
		a.sweep(c.refusal)
		a.press("ctrl+u")
		a.submitToCodex(c.good)
		a.see(c.answered)
		contains(t, lastCodexBody(backend, fake.CodexActions), c.sent)
		if len(backend.Requests(fake.CodexActions)) != i+1 {
			t.Errorf("%s was sent", c.bad)
		}
	}
}

func TestLookupsOfferToTurnOnTheirTool(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{}`)
	a := w.codexPane()
	a.press("ctrl+t", "j", "j", "enter")
	a.see("standalone web tool, which is off", "(y/n)")
	a.press("y")
	a.see("‹weather›")
	contains(t, w.read(codexFileUnder(w.home)), `"standaloneEnabled": true`)
}

func TestCodexPaneSaysWhatStandsInTheWay(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{"enabled":false}`)
	a := w.codexPane()
	a.sweep("Codex is turned off")
	w.write(codexFileUnder(w.home), `{"freshness":1}`)
	a.press("f3")
	a.sweep("needs mending", "freshness")
	w.write(codexFileUnder(w.home), `{}`)
	w.write(filepath.Join(w.agentDir(), "auth.json"), `{}`)
	a.press("f3")
	a.sweep("Sign in to use Codex", "/login openai-codex", "ctrl+s")
	a.submitToCodex("q")
	a.see("No answer", "sign in with Pi")
	w.setenv("PI_CODEX_WEB_STANDALONE_ENABLED=false")
	a = w.codexPane()
	a.command("lookups")
	a.see("PI_CODEX_WEB_STANDALONE_ENABLED")
}

func TestCodexPaneHandsTheTerminalToPisSignIn(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{}`)
	auth, bin := filepath.Join(w.agentDir(), "auth.json"), filepath.Join(w.home, "bin")
	w.write(filepath.Join(bin, "pi"),
		fmt.Sprintf("#!/bin/sh\necho \"stand-in: $*\"; read -r _; mv '%s.later' '%[1]s'\n", auth))
	if os.Chmod(filepath.Join(bin, "pi"), 0o700) != nil || os.Rename(auth, auth+".later") != nil {
		t.Fatal("cannot set up the stand-in")
	}
	w.setenv("PATH=" + bin + ":" + os.Getenv("PATH"))
	term := w.terminal(80, 24, binary(t))
	term.see("F3 Codex")
	term.press("F3")
	term.see("Sign in to use Codex")
	term.press("C-s")
	term.see("stand-in: auth login openai-codex")
	term.press("Enter")
	term.see("Ask Codex", "Signed in as user@example.com")
}

func TestCodexPaneSurvivesAnyKeysAtAnySize(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, standaloneOn)
	w.write(w.configPath(), `{"auto":{"fetch":["jina"]}}`) // random text may be an address, which must not be dialled
	backend.Script(fake.CodexResponses, slices.Repeat(
		[]http.HandlerFunc{fake.CodexStream(fake.CodexAnswer("q", "So. ([a]("+w.web.Site.URL+"/a))")...)}, 2000)...)
	a, random := w.codexPane(), rand.New(rand.NewPCG(3, 3))
	keys := strings.Fields("enter enter enter esc esc tab i ctrl+n ctrl+o ctrl+r ctrl+t backspace up down left right j " +
		"k h l G 1 2 r p / t v a y ctrl+l f3 f3")
	for range 600 {
		switch n := random.IntN(len(keys) + 3); n - len(keys) {
		case 0:
			a.resize(random.IntN(170), random.IntN(40))
		case 1:
			a.paste(codexGuide)
		case 2:
			a.paste("語 \x1b[2J?")
		default:
			a.press(keys[n])
		}
	}
	a.sweep("F3 Codex")
}

func TestALongAnswerHasTheRowsOfAPageUntilTheBoxIsWanted(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	backend.OnQuery("long", fake.CodexStream(
		fake.CodexFromMemory(strings.Repeat("- item\n", 20)+"- twenty-first\n"+strings.Repeat("- more\n", 9))...))
	a := w.app(80, 24, ui.Options{Pane: "codex", Input: "long"})
	a.see("no search")
	a.press("g")
	a.see("twenty-first")
	a.press("a")
	a.see("Follow-up ›", "940 tokens")
}
