package teatest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/exp/golden"
	charmtest "github.com/charmbracelet/x/exp/teatest"

	"forage/engine"
	"forage/settings"
	"forage/teatest/fake"
	"forage/ui"
)

func codexFileUnder(dir string) string { return filepath.Join(dir, ".pi", "pi-codex-search.json") }

func (w *world) piDecides(trusted bool) {
	w.write(filepath.Join(w.agentDir(), "trust.json"), marshal(w.t, object{w.dir: trusted}))
}

func (w *world) settingsScreen(section string) *app {
	a := w.app(80, 24, ui.Options{Pane: "settings", Input: section})
	a.see("Type to search")
	return a
}

// seeRow waits for a row that is selected and whose value starts so.
func (a *app) seeRow(label, value string) {
	a.t.Helper()
	row := regexp.MustCompile(`[>→] ` + regexp.QuoteMeta(label) + ` +` + regexp.QuoteMeta(value))
	eventually(a.t, func() error {
		if screen := a.screen(); !row.MatchString(screen) {
			return fmt.Errorf("no selected row %s = %s in:\n%s", label, value, screen)
		}
		return nil
	})
}

// findRow selects a row by searching for it.
func (a *app) findRow(label string) {
	a.t.Helper()
	a.press("ctrl+u")
	a.typeText(label)
	a.seeRow(label, "")
}

// enterValue opens the selected row's editor, and saves text there.
func (a *app) enterValue(text string) {
	a.press("enter", "ctrl+u")
	a.typeText(text)
	a.press("enter")
}

// awaitJSON waits until a file holds exactly want.
func (w *world) awaitJSON(path, want string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var got, wanted any
		content, _ := os.ReadFile(path)
		err := errors.Join(json.Unmarshal(content, &got), json.Unmarshal([]byte(want), &wanted))
		if err != nil || !reflect.DeepEqual(got, wanted) {
			return fmt.Errorf("%s holds %s, want %s", path, content, want)
		}
		return nil
	})
}

func (w *world) wantNoFile(path string) {
	w.t.Helper()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		w.t.Errorf("%s exists", path)
	}
}

// codexInHomeFile signs in to a fake that the home file points at.
func (w *world) codexInHomeFile() *fake.Codex {
	backend := fake.NewCodex(w.t)
	backend.SignIn(w.agentDir())
	w.write(codexFileUnder(w.home), marshal(w.t, object{"baseUrl": backend.URL}))
	return backend
}

func TestSettingsScreens(t *testing.T) {
	for name, reach := range map[string]func(*world) *app{
		"trusted": func(w *world) *app {
			w.piDecides(true)
			return w.settingsScreen("codex")
		},
		"untrusted": func(w *world) *app {
			w.write(codexFileUnder(w.dir), `{"enabled":false}`)
			return w.settingsScreen("codex")
		},
		"searched": func(w *world) *app {
			a := w.settingsScreen("codex")
			a.typeText("se")
			a.seeRow("Search context size", "medium")
			return a
		},
		"layered": func(w *world) *app {
			w.piDecides(true)
			w.setenv("PI_CODEX_WEB_SEARCH_FRESHNESS=indexed")
			w.write(codexFileUnder(w.dir), `{"freshness":"cached","batchSize":9}`)
			w.write(codexFileUnder(w.home), `{"searchContextSize":"high","searchApi":"standalone"}`)
			return w.settingsScreen("codex")
		},
		"review": func(w *world) *app {
			w.write(codexFileUnder(w.dir),
				`{"baseUrl":"https://chatgpt.com.example.org/backend-api","freshness":"cached","model":"m\u001b[2Jx"}`)
			a := w.settingsScreen("codex")
			a.press("ctrl+t", "enter")
			a.see("Approve this folder")
			return a
		},
		"providers": func(w *world) *app {
			w.setenv("EXA_API_KEY=from-the-shell", "FORAGE_SEARXNG_URL=")
			w.write(w.configPath(), `{"apiKeys":{"brave":"from-the-file"}}`)
			return w.settingsScreen("providers")
		},
		"general": func(w *world) *app {
			a := w.settingsScreen("general")
			a.see("not installed")
			return a
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newKeylessWorld(t)
			w.setenv(noPrograms...)
			a := reach(w)
			a.sweep("Settings")
			_, belowTabs, _ := strings.Cut(a.screen(), "\n") // the session's name arrives there in its own time
			golden.RequireEqual(t, []byte(belowTabs+"\n"))
		})
	}
}

func TestEveryCodexRowSavesToTheChosenScope(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"project", "home"} {
		t.Run(scope, func(t *testing.T) {
			w := newKeylessWorld(t)
			w.piDecides(true)
			path, other := codexFileUnder(w.dir), codexFileUnder(w.home)
			if scope == "home" {
				path, other = other, path
			}
			w.write(path, `{"mine":[1]}`)
			a := w.settingsScreen("codex")
			if scope == "home" {
				a.press(" ")
			}
			a.see("Writes to the " + scope + " config file")
			saved := func(label, shown, key, value string) {
				t.Helper()
				a.seeRow(label, shown+"  ")
				if value != "" {
					value = fmt.Sprintf(`,%q:%s`, key, value)
				}
				w.awaitJSON(path, `{"mine":[1]`+value+"}")
			}
			for _, row := range []struct {
				label, key string
				steps      [][2]string
			}{
				{"Enabled", "enabled", [][2]string{{"false", "false"}, {"true (default)"}}},
				{
					"Standalone web tool", "standaloneEnabled", [][2]string{{"true", "true"}, {"false", "false"}, {"false (default)"}},
				},
				{"Freshness", "freshness", [][2]string{{"cached", `"cached"`}, {"indexed", `"indexed"`}, {"live (default)"}}},
				{
					"Search context size", "searchContextSize",
					[][2]string{{"low", `"low"`}, {"high", `"high"`}, {"medium (default)"}},
				},
			} {
				a.press("down")
				for _, step := range row.steps {
					a.press(" ")
					saved(row.label, step[0], row.key, step[1])
				}
			}
			a.press("down", "enter")
			a.see("Type a name")
			a.press("down")
			a.enterValue("m-own")
			saved("Model", "m-own", "model", `"m-own"`)
			a.press("enter", "up", "enter")
			saved("Model", "auto (default)", "model", "")
			for _, row := range [][5]string{
				{"Base URL", "baseUrl", "http://127.0.0.1:1/x", `"http://127.0.0.1:1/x"`, "built-in (default)"},
				{"Client version", "clientVersion", "2.1.0", `"2.1.0"`, "built-in (default)"},
				{"Max batch size", "batchSize", "32", "32", "5 (default)"},
			} {
				a.press("down")
				a.enterValue(" " + row[2])
				saved(row[0], row[2], row[1], row[3])
				a.enterValue("")
				saved(row[0], row[4], row[1], "")
			}
			a.press("down")
			a.seeRow("Config scope", scope)
			w.wantNoFile(other)
		})
	}
}

func TestTheSettingsListTakesKeysAndTheMouse(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	a := w.settingsScreen("codex")
	for _, step := range [][2]string{
		{"up", "Max batch size"}, {"pgdown", "Max batch size"}, {"pgup", "Config scope"}, {"pgup", "Config scope"},
	} {
		a.press(step[0])
		a.settle()
		a.seeRow(step[1], "")
	}
	a.typeText("size/max q?")
	a.see("No matching settings")
	a.press("enter", "down", "backspace", "backspace")
	a.seeRow("Max batch size", "5")
	a.lose("Freshness")
	a.press("ctrl+u")
	a.send(tea.MouseMsg{Button: tea.MouseButtonWheelUp}, tea.MouseMsg{Button: tea.MouseButtonWheelDown})
	a.seeRow("Enabled", "true")
	a.send(tea.MouseMsg{X: 9, Y: 8, Button: tea.MouseButtonLeft})
	a.seeRow("Freshness", "cached")
	a.send(tea.MouseMsg{X: 17, Y: 1, Button: tea.MouseButtonLeft})
	a.see("Result count")
}

func TestEscClosesSettingsAfterTheEditsBeforeIt(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	a := w.settingsScreen("codex")
	a.typeText("fresh")
	a.press("enter", "enter", "esc")
	a.program.WaitFinished(t, charmtest.WithFinalTimeout(waitLimit))
	w.awaitJSON(codexFileUnder(w.home), `{"freshness":"indexed"}`)
}

func TestAProjectCanSetTheDefaultOverHome(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.piDecides(true)
	w.write(codexFileUnder(w.home), `{"freshness":"cached"}`)
	a := w.settingsScreen("codex")
	a.findRow("Freshness")
	a.seeRow("Freshness", "cached (from home)")
	a.press("enter", "enter", "enter")
	a.seeRow("Freshness", "live  ")
	w.awaitJSON(codexFileUnder(w.dir), `{"freshness":"live"}`)
	a.findRow("Config scope")
	a.press("enter", "ctrl+u")
	a.see("live (from project)  home: cached")
}

func TestOpeningSettingsLeavesALowContextAlone(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	const original = "\ufeff{\r\n  \"searchApi\": \"standalone\",\r\n  \"searchContextSize\": \"low\"\r\n}\r\n"
	w.write(codexFileUnder(w.home), original)
	a := w.settingsScreen("codex")
	a.findRow("Search context size")
	a.seeRow("Search context size", "low")
	if got := w.read(codexFileUnder(w.home)); got != original {
		t.Errorf("the file became %q", got)
	}
	a.press("enter", "enter")
	w.awaitJSON(codexFileUnder(w.home), `{"searchApi":"standalone","searchContextSize":"high"}`)
	a.findRow("Standalone web tool")
	a.press("enter")
	w.awaitJSON(codexFileUnder(w.home), `{"standaloneEnabled":false,"searchContextSize":"high"}`)
}

func TestAnOpenModelPickerFillsIn(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	backend, release := w.codexInHomeFile(), make(chan struct{})
	backend.Script(fake.CodexModels, func(reply http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			fmt.Fprint(reply,
				`{"models":[{"slug":"m-one","display_name":"Model One","visibility":"list"},{"slug":"m-two","visibility":"list"}]}`)
		case <-r.Context().Done():
		}
	})
	a := w.settingsScreen("codex")
	a.findRow("Model")
	a.see("Loading models", "Signed in as")
	a.press("enter")
	a.see("→ auto (default)", "Loading models")
	close(release)
	a.sweep("2 models available", "Model One", "→ auto (default)")
	a.press("up", "enter")
	a.seeRow("Model", "m-two")
	a.press("enter")
	a.see("→ m-two")
}

func TestAFailedModelListSaysWhyAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.codexInHomeFile().Script(fake.CodexModels, fake.CodexStatus(400, `{}`))
	a := w.settingsScreen("codex")
	a.findRow("Model")
	a.see("The list failed to load", "The model list did not load")
	a.press("enter")
	a.see("m-main")
}

func TestAFailedSaveKeepsTheOldValue(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	path := codexFileUnder(w.home)
	w.write(path, `{"batchSize":7}`)
	a := w.settingsScreen("codex")
	a.findRow("Max batch size")
	a.enterValue("33")
	a.sweep("from 1 to 32", "› 33")
	a.press("esc")
	a.seeRow("Max batch size", "7")

	const broken = "{\n  \"batchSize\": 7,\n}"
	w.write(path, broken)
	a.findRow("Freshness")
	a.press("enter")
	a.sweep("line 2", "trailing")
	a.seeRow("Freshness", "live (default)")
	if w.read(path) != broken {
		t.Errorf("the file became %s", w.read(path))
	}
}

func TestAProjectsBaseURLWaitsForApproval(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	usual, other := w.codexInHomeFile(), fake.NewCodex(t)
	other.Accept(usual.Token)
	w.write(codexFileUnder(w.dir), marshal(t, object{"baseUrl": other.URL}))
	a := w.app(100, 30, ui.Options{
		Pane: "settings", Input: "codex", Caller: engine.Caller{Project: settings.Project{HostTrust: new(true)}},
	})
	a.see("baseUrl is ignored until you approve it", "not approved: http")
	a.findRow("Model")
	a.see("models available")
	a.press("ctrl+t", "enter")
	a.see("sends your Codex token", "Pi treats this folder as trusted")
	a.findRow("Approve this folder")
	a.press("enter")
	a.see("(y/n)")
	if got := other.Requests(fake.CodexModels); len(got) > 0 {
		t.Fatalf("the project's URL received %+v", got)
	}
	a.press("y")
	a.see("You approved this folder", "models available")
	if got := other.Requests(fake.CodexModels); len(got) != 1 {
		t.Errorf("once approved, the project's URL received %+v", got)
	}

	a.press("ctrl+t", "enter")
	a.findRow("Revoke the approval")
	a.press("enter")
	a.see("baseUrl is ignored until you approve it")
	w.awaitJSON(w.configPath(), `{}`)
	w.wantNoFile(filepath.Join(w.agentDir(), "trust.json"))
}

func TestAFolderThatPiRefusesIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.piDecides(false)
	w.write(codexFileUnder(w.dir), `{"enabled":false}`)
	a := w.settingsScreen("codex")
	a.see("Pi's trust.json marks this folder as not trusted")
	a.press("enter", "down")
	a.seeRow("Enabled", "true (default)")
	a.press("down", "down", "enter")
	w.awaitJSON(codexFileUnder(w.home), `{"freshness":"cached"}`)
	a.press("ctrl+t", "enter")
	a.see("only Pi can change that", "in place of true")
	a.lose("Approve")
	a.press("esc", "ctrl+t", "up", "enter")
	a.see("Delete the home file")
	a.lose("Delete the project file")
	if out := w.run("settings", "reset", "project", "--yes"); out.code != 2 {
		t.Errorf("got %+v", out)
	}
	w.awaitJSON(codexFileUnder(w.dir), `{"enabled":false}`)
}

func TestResetAsksAndAppliesAtOnce(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.piDecides(true)
	w.write(codexFileUnder(w.dir), `{"enabled":false}`)
	a := w.settingsScreen("codex")
	a.press("ctrl+t", "down", "enter")
	a.sweep("Status", "false (project)")
	a.press("esc", "ctrl+t", "up", "enter", "enter")
	a.see("(y/n)")
	a.press("n")
	a.lose("(y/n)")
	w.awaitJSON(codexFileUnder(w.dir), `{"enabled":false}`)
	a.press("enter")
	a.see("(y/n)")
	a.press("y")
	a.see("Deleted")
	w.wantNoFile(codexFileUnder(w.dir))
	a.press("esc")
	a.see("true (default)")
}

func TestSettingsOpensWhereItWasLeft(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	term := w.terminal(80, 24, binary(t), "settings")
	term.see("● Providers", "Search order")
	term.press("]", "Down")
	term.see("● General", "> Theme")
	term.quit()

	term = w.terminal(80, 24, binary(t))
	term.see("F5 Settings")
	term.press("F5")
	term.see("● General", "> Theme")
	term.quit()
	w.settingsScreen("codex").see("● Codex")
}
