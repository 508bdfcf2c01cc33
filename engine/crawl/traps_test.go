package crawl

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// endless answers for every number at the end of an address, with links to the next and the one before.
func endless(title func(n int) string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		address := r.URL.RequestURI()
		at := strings.LastIndexAny(address, "/=") + 1
		n, err := strconv.Atoi(address[at:])
		if err == nil {
			fmt.Fprint(w, html(title(n), fmt.Sprint(address[:at], n+1), fmt.Sprint(address[:at], n-1)))
		}
		return err == nil
	}
}

func month(n int) string {
	return time.Date(2026, time.Month(n), 1, 0, 0, 0, 0, time.UTC).Format("January 2006")
}

func TestEndlessLinksAreCutShortUntilAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		start string
		title func(int) string
		most  int
	}{
		"calendar": {"calendar/1", month, maxAfterDates + 30},
		"calendar with a token": {"calendar/1", func(n int) string {
			return month(n) + " " + word(n*n+7*n+5000)
		}, maxAfterDates + 30},
		"list": {"list?page=1", func(n int) string { return fmt.Sprint("Page ", n) }, maxAfterNumbers + 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, map[string]string{"/docs/": html("Home", c.start)})
			s.before = endless(c.title)
			for _, path := range []string{"/docs/", ""} {
				if report := s.run(path); report.Collection.Pages > c.most ||
					!strings.Contains(fmt.Sprint(report.Notes()), "--follow-all") {
					t.Errorf("kept %d, with the notes %q", report.Collection.Pages, report.Notes())
				}
			}
			s.collection.Rules.FollowAll, s.collection.Rules.MaxPages = true, c.most+20
			if report := s.run(""); !report.LimitReached || report.Traps > 0 {
				t.Errorf("following all: %+v", report)
			}
		})
	}
}

func TestPathThatGrowsIsCutShort(t *testing.T) {
	s := newSite(t, nil)
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/") {
			fmt.Fprint(w, html(r.URL.Path, "loop/"))
		}
		return strings.HasSuffix(r.URL.Path, "/")
	}
	if report := s.run("/docs/"); report.Collection.Pages != 1+maxSameSegment || report.Traps == 0 {
		t.Errorf("got %+v", report)
	}
}

func TestNumbersInAnAddressAreNoTrap(t *testing.T) {
	for name, c := range map[string]struct {
		root, link string
		pages      int
		title      func(int) string
	}{
		"a year in the root": {"/docs/2024.1/", "page-%d.html", 200, word},
		"numeric ids":        {"/docs/", "index.php?id=%d", 211, word},
		"a long chain": {"/docs/", "%d", 400, func(n int) string {
			return word(n) + " " + word(n+500) + " " + word(n+1000)
		}},
		"in Chinese": {"/docs/", "%d", 300, func(n int) string { return "2024-05 " + hanzi(n, 12) }},
	} {
		t.Run(name, func(t *testing.T) {
			link := func(n int) string { return fmt.Sprintf(c.link, n) }
			s := newSite(t, map[string]string{c.root: html("Home", link(1))})
			s.before = func(w http.ResponseWriter, r *http.Request) bool {
				var n int
				if _, err := fmt.Sscanf(r.URL.RequestURI(), c.root+c.link, &n); err != nil {
					return false
				}
				fmt.Fprint(w, html(c.title(n), link(min(n+1, c.pages-1))))
				return true
			}
			if report := s.run(c.root); report.Collection.Pages != c.pages || report.Traps > 0 {
				t.Errorf("kept %d of %d, with %d traps", report.Collection.Pages, c.pages, report.Traps)
			}
		})
	}
}

// word is a made-up word for each number.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return 'k' + digit - '0' }, strconv.Itoa(n)) + "ane"
}

// hanzi is a made-up Chinese sentence for each number, with a digit in it.
func hanzi(n, length int) string {
	random, text := rand.New(rand.NewPCG(uint64(n), 0)), "第1章"
	for range length {
		text += string(rune('一' + random.IntN(3000)))
	}
	return text
}

func TestSessionIDInAPathIsDropped(t *testing.T) {
	s := newSite(t, nil)
	var session atomic.Int64
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		path, _, _ := strings.Cut(r.URL.Path, ";")
		if path != "/docs/" && !strings.HasSuffix(path, ".jsp") {
			return false
		}
		var links []string
		for n, id := 0, session.Add(1); n < 20; n++ {
			links = append(links, fmt.Sprintf("%s.jsp;jsessionid=%032X", word(n), id))
		}
		fmt.Fprint(w, html(path, links...))
		return true
	}
	if report := s.run("/docs/"); report.Collection.Pages != 21 || session.Load() > 22 {
		t.Errorf("kept %d pages with %d requests", report.Collection.Pages, session.Load())
	}
}
