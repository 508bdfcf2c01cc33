package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"forage/engine/library"
	"forage/providers"
)

// chapter is a page with a few paragraphs of its own. Another edition shares none of them.
func chapter(n, edition int) string {
	random, text := rand.New(rand.NewPCG(uint64(n), uint64(edition))), ""
	for range 3 {
		text += "<p>"
		for range 40 {
			text += word(random.IntN(2000)) + " "
		}
	}
	return fmt.Sprintf("<!doctype html><title>P%d</title><main><h1>P%d</h1>%s</main>", n, n, text)
}

func keptManual(t *testing.T) *site {
	pages := numbered(39)
	for n := range 39 {
		pages[fmt.Sprint("/docs/", n)] = chapter(n, 1)
	}
	s := newSite(t, pages)
	s.run("/docs/")
	return s
}

func (s *site) texts() (all string) {
	for _, page := range must(s.store.Collections.Pages(s.t.Context(), s.collection.ID, library.Everything)) {
		all += page.URL + "\n" + must(s.store.History.Item(s.t.Context(), page.ID)).Text + "\n"
	}
	return all
}

// fromTwelfth answers in the place of the later pages.
func (s *site) fromTwelfth(answer func(w http.ResponseWriter, r *http.Request, n int)) {
	s.change(func() {
		s.before = func(w http.ResponseWriter, r *http.Request) bool {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/docs/"))
			if n >= 10 {
				answer(w, r, n)
			}
			return n >= 10
		}
	})
}

func TestUpdateDuringAnOutageChangesNothing(t *testing.T) {
	status := func(code int) func(http.ResponseWriter, *http.Request, int) {
		return func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(code) }
	}
	for name, answer := range map[string]func(http.ResponseWriter, *http.Request, int){
		"maintenance": func(w http.ResponseWriter, _ *http.Request, n int) {
			fmt.Fprintf(w, "<!doctype html><title>Wartung</title><p>Wir sind gleich wieder da. Anfrage %x</p>", n*7919+0xabcdef)
		},
		"a long notice": func(w http.ResponseWriter, _ *http.Request, n int) {
			fmt.Fprint(w, strings.Replace(chapter(1000, 1), "</main>", "<p>Request "+word(n)+"</main>", 1))
		},
		"soft 404": func(w http.ResponseWriter, r *http.Request, _ int) {
			fmt.Fprint(w, html("Sorry, nothing at "+r.URL.Path))
		},
		"login": func(w http.ResponseWriter, r *http.Request, _ int) {
			http.Redirect(w, r, "login.html?next="+r.URL.Path, http.StatusFound)
		},
		"login elsewhere": func(w http.ResponseWriter, r *http.Request, _ int) {
			http.Redirect(w, r, "/sso", http.StatusFound)
		},
		"404": status(http.StatusNotFound), "403": status(http.StatusForbidden),
		"500": status(http.StatusInternalServerError),
		"502": status(http.StatusBadGateway), "empty": status(http.StatusOK),
	} {
		t.Run(name, func(t *testing.T) {
			s := keptManual(t)
			before := s.texts()
			s.change(func() { s.pages["/docs/0"], s.pages["/docs/login.html"] = chapter(0, 2), html("Your account") })
			s.fromTwelfth(answer)
			if report, err := s.crawl(t.Context(), "", nil); err == nil || report.Collection.Pages != 40 || s.texts() != before {
				t.Fatalf("%v: %+v", err, report)
			}
			s.change(func() { s.before = nil })
			if report := s.run(""); len(report.Changed) != 1 || len(report.Added)+len(report.Removed)+len(report.Failures) > 0 {
				t.Errorf("once the site was back: %+v", report)
			}
		})
	}
}

func TestOutageIsKnownInAnyLayoutOrScript(t *testing.T) {
	layout := strings.TrimSuffix(chapter(500, 1), "</main>") + strings.SplitN(chapter(501, 1), "</h1>", 2)[1]
	within := func(text string) string { return strings.Replace(layout, "</main>", text+"</main>", 1) }
	for name, c := range map[string]struct{ page, rewritten, notice func(n int) string }{
		"within the site's layout": {
			func(n int) string { return within(strings.SplitN(chapter(n, 1), "</h1>", 2)[1]) },
			func(n int) string { return within(strings.SplitN(chapter(n, 2), "</h1>", 2)[1]) },
			func(n int) string { return within("<p>Wartungsarbeiten, Anfrage " + word(n)) },
		},
		"in Chinese": {
			func(n int) string { return html(hanzi(n, 100)) },
			func(n int) string { return html(hanzi(n+100, 100)) },
			func(n int) string { return html(fmt.Sprint("系统维护中，预计2小时后恢复。请求", n)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, numbered(39))
			serve := func(page func(int) string) {
				s.fromTwelfth(func(w http.ResponseWriter, _ *http.Request, n int) { fmt.Fprint(w, page(n)) })
			}
			serve(c.page)
			s.run("/docs/")
			serve(c.notice)
			if report, _ := s.crawl(t.Context(), "", nil); !report.Refused {
				t.Errorf("the notice gave %+v", report)
			}
			serve(c.rewritten)
			if len(s.run("").Changed) != 29 {
				t.Error("a real change was not taken")
			}
		})
	}
}

func TestAFewPagesThatTurnAlikeKeepTheirText(t *testing.T) {
	for name, notice := range map[string]string{"notice": html("Zu viele Anfragen"), "login": "-> anmelden?next=1"} {
		t.Run(name, func(t *testing.T) {
			s := keptManual(t)
			before := s.texts()
			s.change(func() {
				s.pages["/docs/3"], s.pages["/docs/7"], s.pages["/docs/anmelden"] = notice, notice, html("Anmelden")
			})
			report := s.run("")
			if len(report.Failures) != 2 || s.texts() != before || !strings.Contains(fmt.Sprint(report.Notes()), "--accept") {
				t.Errorf("got %+v", report)
			}
		})
	}
}

func TestUpdateThatWouldLoseMuchForNoReasonIsRefused(t *testing.T) {
	for want, change := range map[string]func(*site){
		"9 of 40 pages went missing": func(s *site) { // though the index still links to them
			for n := range 9 {
				delete(s.pages, fmt.Sprint("/docs/", n))
			}
		},
		"robots.txt now rules out": func(s *site) { s.pages["/robots.txt"] = "User-agent: *\nDisallow: /" },
		"No page would be left":    func(s *site) { s.collection.Rules.Include = []string{"nothing"} },
	} {
		t.Run(want, func(t *testing.T) {
			s := keptManual(t)
			s.change(func() { change(s) })
			report, err := s.crawl(t.Context(), "", nil)
			if !strings.Contains(fmt.Sprint(err), want) || report.Collection.Pages != 40 {
				t.Errorf("%v: %+v", err, report)
			}
		})
	}
}

func TestOnlyPageThatTurnsShortIsRefused(t *testing.T) {
	s := newSite(t, map[string]string{"/docs/": chapter(1, 1)})
	s.run("/docs/")
	s.change(func() { s.pages["/docs/"] = html("Wartung") })
	if report, _ := s.crawl(t.Context(), "", nil); !report.Refused {
		t.Errorf("got %+v", report)
	}
}

func TestWhatAnOutageStagedIsAskedForAgain(t *testing.T) {
	s := keptManual(t)
	before, pages := s.texts(), maps.Clone(s.pages)
	s.change(func() {
		delete(s.pages, "/docs/1")
		s.pages["/docs/2"] = html("Wartung")
	})
	s.fromTwelfth(func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(http.StatusBadGateway) })
	if report, err := s.crawl(t.Context(), "", nil); err == nil || report.Refused {
		t.Fatalf("%v: %+v", err, report)
	}
	s.change(func() { s.pages, s.before = pages, nil })
	if report := s.run(""); s.texts() != before {
		t.Errorf("got %+v", report)
	}
}

func TestRewrittenSiteIsTakenAndCanBeUndone(t *testing.T) {
	s := keptManual(t)
	before := s.texts()
	s.fromTwelfth(func(w http.ResponseWriter, _ *http.Request, n int) { fmt.Fprint(w, chapter(n, 2)) })
	if report := s.run(""); len(report.Changed) != 29 || s.texts() == before {
		t.Fatalf("got %+v", report)
	}
	s.run("") // one that changes nothing does not use up the undo
	must(s.store.Collections.UndoUpdate(t.Context(), s.collection.ID))
	if s.texts() != before {
		t.Error("the undo did not bring the pages back")
	}
}

func TestRefusedUpdateCanBeAccepted(t *testing.T) {
	s := keptManual(t)
	s.fromTwelfth(func(w http.ResponseWriter, r *http.Request, _ int) { http.NotFound(w, r) })
	report, err := s.crawl(t.Context(), "", nil)
	if !report.Refused || !strings.Contains(fmt.Sprint(err), "29 of 40 pages went missing") {
		t.Fatalf("%v: %+v", err, report)
	}
	s.accept = true
	if len(s.run("").Removed) != 29 {
		t.Errorf("kept %s", s.titles())
	}
}

func TestOneNoticeDoesNotReplaceItsPage(t *testing.T) {
	s := keptManual(t)
	s.change(func() { s.pages["/docs/0"], s.pages["/docs/1"] = html("Service unavailable"), chapter(1, 2) })
	if report := s.run(""); len(report.Changed) != 1 || len(report.Failures) != 1 || s.keptAs("/docs/0") != "P0" {
		t.Errorf("got %+v", report)
	}
}

func TestStoppedUpdateShowsNothingAndResumes(t *testing.T) {
	s := keptManual(t)
	before := s.texts()
	s.change(func() { s.pages["/docs/0"] = chapter(0, 2) })
	s.fromTwelfth(func(w http.ResponseWriter, r *http.Request, n int) {
		if n == 38 { // only the last one hangs: four would take every turn, in any order
			<-r.Context().Done()
		}
		fmt.Fprint(w, chapter(n, 1))
	})
	ctx, stop := context.WithCancel(t.Context())
	_, err := s.crawl(ctx, "", func(r Report) {
		if r.Checked == 39 {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) || s.texts() != before {
		t.Fatalf("the stopped run gave %v, or changed a page", err)
	}
	s.change(func() { s.before, s.requests = nil, nil })
	if report := s.run(""); len(report.Changed) != 1 || s.asked("/docs/0") != 0 {
		t.Errorf("asked for %q: %+v", s.requests, report)
	}
}

func TestEmptiedFolderChangesNothing(t *testing.T) {
	for _, files := range []int{1, 40} {
		t.Run(strconv.Itoa(files), func(t *testing.T) {
			s, folder := newSite(t, nil), filepath.Join(t.TempDir(), "mount")
			_ = os.Mkdir(folder, 0o700)
			for n := range files {
				_ = os.WriteFile(filepath.Join(folder, fmt.Sprint(n, ".html")), []byte(chapter(n, 1)), 0o600)
			}
			s.collection.Root = must(Folder{}.Locate(t.Context(), providers.FileURL(folder))).String()
			s.collection = must(s.store.Collections.Add(t.Context(), s.collection))
			job := Job{Store: s.store.Services, Collection: s.collection, Source: Folder{}}
			must(job.Run(t.Context()))
			_ = errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700))
			if report, err := job.Run(t.Context()); err == nil || !report.Refused || report.Collection.Pages != files {
				t.Errorf("%v: %+v", err, report)
			}
		})
	}
}
