package teatest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"forage/engine/meaning/meaningtest"
	"forage/ui"
)

const kittenAnswer = "Young cats often vomit"

func (w *world) useModel() { w.setenv("FORAGE_MODEL_DIR=" + meaningtest.Dir(w.t)) }

func TestAKeptSiteIsIndexedAndAskedInOwnWords(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root)
	if out := w.run("library", "index"); out.code != 1 || lacking(out.stderr, "forage model install") != nil {
		t.Errorf("with no model, got %+v", out)
	}
	w.useModel()
	contains(t, w.succeed("library", "keep", w.servePets()), "pets has 1 page", "Indexed 1 page.")
	contains(t, w.succeed("library", "update"), "Indexed 7 pages.")
	contains(t, w.succeed("library", "index"), "nothing left to index")

	ask := func(question string) toolResult { return w.tool("search", searchFor(question, "library")) }
	result := ask(ownWords)
	contains(t, result.text(), "closest by meaning", kittenAnswer)
	contains(t, fmt.Sprint(result.detail("results", 0, "url")), "/pets/#cats")
	contains(t, ask("which ship must reverse when both are stuck").text(), "#deadlocks")
	contains(t, ask("how do I file a tax return for a crane rental firm").text(), "probably not in the library")
	excludes(t, ask("parrot cage").text(), "meaning")

	// The library is on a private address.
	w.setenv("FORAGE_ALLOW_HOSTS=")
	excludes(t, ask(ownWords).text(), "cats")
	contains(t, w.succeed("search", "-p", "library", ownWords), kittenAnswer)
}

func TestADamagedModelLeavesTheLibraryToItsWords(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.useModel()
	w.succeed("library", "keep", w.servePets())
	folder := filepath.Join(w.home, "damaged")
	w.write(filepath.Join(folder, "vocab.txt"), "damaged")
	w.setenv("FORAGE_MODEL_DIR=" + folder)
	contains(t, w.tool("search", searchFor("why does my kitten vomit", "library")).text(), "these have some", "vomit")
	w.succeed("library", "update")
	if out := w.run("library", "index"); out.code != 1 || lacking(out.stderr, "damaged", "forage model install") != nil {
		t.Errorf("got %+v", out)
	}
}

func TestANewcomerInstallsTheModelFromTheLibraryPaneAndLandsOnThePassage(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.web.Hub.ServeModel(meaningtest.Dir(t))
	filler := strings.Repeat("Every animal needs a clean place to sleep.\n\n", 40)
	w.succeed("library", "keep",
		w.web.Site.Serve("/pets/", "text/markdown", strings.Replace(petsPage, "## Cats", filler+"## Cats", 1)))
	a := w.app(80, 24, ui.Options{Pane: "library"})
	a.typeText(ownWords)
	a.see("Nothing in the library matches")
	a.press("enter")
	a.see(modelOffer)
	a.press("ctrl+x")
	a.see("Closest by meaning", kittenAnswer)
	a.sweep("Keeping animals")
	a.press("enter")
	a.see(kittenAnswer, "swallowed hair", "Bees")
}

func TestTheAppIndexesAPageThatItHasRead(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.useModel()
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.servePets()})
	a.see("Keeping animals")
	eventually(t, func() error { return lacking(w.succeed("search", "-p", "library", ownWords), kittenAnswer) })
}

// libraryQuestion is model-labelled. With no Pages, the manuals do not answer it.
type libraryQuestion struct {
	Question, Style string
	Pages           []string
	HeldOut         bool
}

// TestMeasureLibraryByMeaning keeps and indexes both manuals, once, in the folder that FORAGE_MEASURED_LIBRARY names.
func TestMeasureLibraryByMeaning(t *testing.T) {
	measures(t)
	folder := os.Getenv("FORAGE_MEASURED_LIBRARY")
	if folder == "" {
		t.Skip("indexing both manuals takes minutes: name a folder for them in FORAGE_MEASURED_LIBRARY")
	}
	w, site := libraryWorld(t), serveManuals(t)
	w.setenv("FORAGE_DATA_DIR=" + folder)
	w.write(w.configPath(), `{"library":{"history":false}}`)
	for name, root := range map[string]string{"python": pythonLibrary, "postgres": postgresManual} {
		if !strings.Contains(w.succeed("library", "list"), "\n"+name+" ") {
			w.succeed("library", "keep", site+strings.TrimPrefix(root, "/usr/share/doc/")+"/", "--name", name)
		}
	}
	var questions []libraryQuestion
	if err := json.Unmarshal([]byte(w.read(packageDir+"/testdata/library-questions.json")), &questions); err != nil {
		t.Fatal(err)
	}
	byWords := scoreLibrary(w, "words", questions)
	w.useModel()
	w.succeed("library", "index")
	got := scoreLibrary(w, "meaning", questions)
	if s := got["paraphrase, held out"]; s.first < 0.38 || s.inFive < 0.66 || s.weak > 0.2 {
		t.Errorf("questions in own words fared worse than they have: %+v", s)
	}
	if s := got["unanswered, held out"]; s.weak < 0.6 {
		t.Errorf("too few unanswered questions were marked: %+v", s)
	}
	if s, was := got["keyword, held out"], byWords["keyword, held out"]; s.first < was.first || s.inFive < was.inFive {
		t.Errorf("keywords got %+v, and by words alone %+v", s, was)
	}
}

// libraryScore is the shares of some questions whose page came first or among five, or that were said to have none.
type libraryScore struct{ first, inFive, weak float64 }

func scoreLibrary(w *world, by string, questions []libraryQuestion) map[string]libraryScore {
	groups, scores, r := map[string][]libraryQuestion{}, map[string]libraryScore{}, w.resident()
	for _, q := range questions {
		name := q.Style + map[bool]string{true: ", held out", false: ", tuning"}[q.HeldOut]
		groups[name] = append(groups[name], q)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		s, share := libraryScore{}, 1/float64(len(groups[name]))
		for _, q := range groups[name] {
			result := r.call("search", object{"query": q.Question, "providers": "library", "max_results": 5})
			results, _ := result.detail("results").([]any)
			place := slices.IndexFunc(results, func(result any) bool {
				address, _, _ := strings.Cut(fmt.Sprint(dig(result, "url")), "#")
				return slices.ContainsFunc(q.Pages, func(page string) bool { return strings.HasSuffix(address, page) })
			})
			if place == 0 {
				s.first += share
			}
			if place >= 0 {
				s.inFive += share
			}
			if len(results) == 0 || strings.Contains(result.text(), "probably not in the library") {
				s.weak += share
			}
		}
		scores[name] = s
		w.t.Logf("by %s: %s, %d questions: first %.2f, in five %.2f, probably not there %.2f",
			by, name, len(groups[name]), s.first, s.inFive, s.weak)
	}
	return scores
}

func TestGuessesFromTheLibraryDoNotEndTheFallback(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.useModel()
	w.succeed("library", "keep", w.servePets())
	w.write(w.configPath(), `{"auto":{"search":["library","tavily"]}}`)
	const unanswered = "how do I file a tax return for a young firm"
	if result := w.tool("search", searchFor(unanswered, "library")); result.detail("weak") != true {
		t.Errorf("got %+v", result)
	}
	contains(t, w.tool("search", searchFor(unanswered, "auto")).text(), "via tavily")
	contains(t, w.tool("search", searchFor(ownWords, "auto")).text(), "via library")
}
