package teatest

import (
	"os"
	"path/filepath"
	"testing"

	"forage/engine/meaning/meaningtest"
	"forage/teatest/fake"
	"forage/ui"
)

const (
	modelHint  = "run `forage model install`"
	modelOffer = "could look for this by meaning"
	// ownWords has no word of the passage that answers it.
	ownWords = "why is my kitten throwing up"
)

const petsPage = `# Keeping animals

## Fish

Change a third of the water in the tank every week, and rinse the filter in it.

## Birds

A parrot needs a cage that is wide enough for it to stretch both wings.

## Horses

The farrier should trim the hooves every six weeks.

## Cats

Young cats often vomit because they have eaten too fast or swallowed hair.

## Bees

Open the hive only on a warm, still day.
`

func (w *world) servePets() string { return w.web.Site.Serve("/pets/", "text/markdown", petsPage) }

func (w *world) wantNoDownload() {
	w.t.Helper()
	if requests := w.web.Hub.Requests(); len(requests) > 0 {
		w.t.Errorf("the hub was asked for %q", requests)
	}
}

func TestTheModelIsInstalledRepairedAndRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Hub.ServeModel(meaningtest.Dir(t))
	folder := filepath.Join(w.home, "mine")
	w.setenv("FORAGE_MODEL_DIR=" + folder)
	w.write(filepath.Join(folder, "notes.txt"), "mine")
	w.write(filepath.Join(folder, "model.safetensors.partial"), "not its start")
	contains(t, w.succeed("model"), "~/mine", "partly downloaded. 13 B of 91 MB")

	pets := w.servePets()
	w.succeed("library", "keep", pets)
	contains(t, w.succeed("model", "install"), "Installed the model in ~/mine.", "`forage library index`")
	contains(t, w.succeed("settings", "status"), "model = installed (~/mine)")
	contains(t, w.succeed("model", "install"), "already installed")
	excludes(t, w.run("fetch", pets, "--find", "tax on imported wine").stderr+w.run("pi", "install").stderr, modelHint)

	w.write(filepath.Join(folder, "vocab.txt"), "damaged")
	contains(t, w.succeed("model", "status"), "not usable", "vocab.txt is damaged")
	contains(t, w.run("fetch", pets, "--find", ownWords).stderr, modelHint)
	before := len(w.web.Hub.Requests())
	w.succeed("model", "install")
	if again := w.web.Hub.Requests()[before:]; len(again) != 1 || again[0] != "vocab.txt" {
		t.Errorf("the repair asked for %q", again)
	}

	contains(t, w.succeed("model", "remove"), "Removed the model from ~/mine.")
	if left, _ := os.ReadDir(folder); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("the folder holds %v", left)
	}
	contains(t, w.succeed("model", "remove"), "nothing was removed")
}

func TestAFailedInstallExitsWithItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	if out := w.run("model", "install"); out.code != 1 || lacking(out.stderr, "(404)", "HF_ENDPOINT") != nil {
		t.Errorf("got %+v", out)
	}
	w.setenv("HF_ENDPOINT=ftp://127.0.0.1")
	if out := w.run("model", "install"); out.code != 2 || lacking(out.stderr, "HF_ENDPOINT: ") != nil {
		t.Errorf("got %+v", out)
	}
	contains(t, w.succeed("model", "status"), "not installed")
}

func TestOnlyAPersonWhoseWordsFailIsToldOfTheModel(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	pets := w.servePets()
	w.web.SetHits(fake.Hit{Title: "Pets", URL: pets})
	for _, args := range [][]string{
		{"fetch", pets, "--find", ownWords}, {"search", "pets", "--find", ownWords}, {"search", "-p", "library", ownWords},
		{"search", "-p", "library", "parrot", "throwing", "up"}, {"pi", "install"},
	} {
		out := w.run(args...)
		contains(t, out.stderr, modelHint)
		excludes(t, out.stdout, modelHint)
	}
	for _, args := range [][]string{
		{"fetch", pets, "--find", "parrot cage"}, {"search", "pets", "--find", "parrot cage"},
		{"search", "-p", "library", "parrot"}, {"search", ownWords},
		{"--tool", "fetch", marshal(t, object{"url": pets, "find": ownWords})},
	} {
		out := w.run(args...)
		excludes(t, out.stdout+out.stderr, "model install")
	}
	w.wantNoDownload()
}

func (a *app) find(text string) {
	a.press("/")
	a.typeText(text)
	a.press("enter")
}

func TestTheAppOffersTheModelOnceAndDownloadsNothingUnasked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.servePets()})
	a.see("Keeping animals", "Fish")
	a.find(ownWords)
	a.see(modelOffer, "ctrl+x", "no matches")
	a.sweep(modelOffer)
	a.press("y")
	a.lose(modelOffer)
	a.press("ctrl+x")
	a.see("Download the model that finds by meaning (91 MB)? (y/n)")
	a.press("n")
	if a.engine.ShouldOfferModel() {
		t.Error("the next run would offer it again")
	}
	w.wantNoDownload()

	a.press("ctrl+x")
	a.see("(y/n)")
	a.press("y")
	a.see("The model was not installed.", "(404)")
}

func TestANewcomerInstallsTheModelFromAFindAndLandsOnThePassage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Hub.ServeModel(meaningtest.Dir(t))
	w.web.Hub.Next(fake.SendWhole, fake.SendHalf(nil))
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.servePets()})
	a.see("Keeping animals", "Fish")
	a.find(ownWords)
	a.see(modelOffer)
	a.press("ctrl+x")
	a.see("model 50%", "ctrl+x stops it")
	a.press("ctrl+x")
	a.see("Stopped.")
	a.lose("model 50%")
	a.press("ctrl+x")
	a.see("(y/n)")
	a.press("y")
	a.see("▌Young cats often vomit", "closest by meaning")
}

func TestTheSearchPanesPassagesAreAskedAgainWithTheModel(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	w.web.Hub.ServeModel(meaningtest.Dir(t))
	w.web.SetHits(fake.Hit{Title: "Pets", URL: w.servePets()})
	a := w.app(80, 24, ui.Options{Pane: "search", Input: ownWords})
	a.see("1 result")
	a.press("R")
	a.see(modelOffer)
	a.press("ctrl+x")
	a.see("Closest by meaning.", "Young cats often vomit")
	a.press("esc", "enter")
	a.see("▌Young cats often vomit", "closest by meaning")
}

func TestSettingsInstallsAndRemovesTheModel(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Hub.ServeModel(meaningtest.Dir(t))
	a := w.app(80, 24, ui.Options{Pane: "settings", Input: "general"})
	a.typeText("meaning")
	a.see("> Find by meaning", "not installed")
	a.press("enter")
	a.see("(91 MB)? (y/n)")
	a.press("y")
	a.see("  installed")
	a.press("enter")
	a.see("Remove the model from ~/data/model? (y/n)")
	a.press("y")
	a.see("not installed", "Removed the model")
}
