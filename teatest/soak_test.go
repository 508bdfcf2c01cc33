package teatest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"forage/teatest/fake"
)

// TestSoak keeps 32 mixed calls running in one resident process while the services misbehave.
// FORAGE_SOAK_CALLS sets how many calls it makes.
func TestSoak(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	total, err := strconv.Atoi(os.Getenv("FORAGE_SOAK_CALLS"))
	if err != nil {
		total = 600
	}
	w := newWorld(t)
	w.setenv(allowLoopback, "GOTRACEBACK=all")
	s := newSoak(w, total)
	stderr := filepath.Join(w.home, "stderr")
	r := w.residentWith(func(command *exec.Cmd) { command.Stderr, _ = os.Create(stderr) })

	s.run(r, total/3)
	warm := measure(t, r.command.Process.Pid)
	s.run(r, total-total/3)
	end := measure(t, r.command.Process.Pid)

	// SIGQUIT makes Go list its goroutines as it exits.
	_ = r.command.Process.Signal(syscall.SIGQUIT)
	for line := range r.lines {
		t.Errorf("a line after the last result: %+v", line)
	}
	r.wait()
	dump := w.read(stderr)
	goroutines := len(regexp.MustCompile(`(?m)^goroutine \d+`).FindAllString(dump, -1))
	overflow, _ := filepath.Glob(filepath.Join(w.tmp, "forage-output-*"))
	t.Logf("%d calls %v; after a third %+v; at the end %+v, %d goroutines, %d overflow files", total, s.endings, warm, end, goroutines, len(overflow))

	// Up to 64 idle connections are kept in each pool, each with a file and two goroutines.
	const pooled = 2 * 64
	if end.files > pooled+40 || goroutines == 0 || goroutines > 2*pooled+40 || len(overflow) > 200+32 {
		t.Error("files or goroutines have piled up")
	}
	if end.residentMB > warm.residentMB*3/2+30 {
		t.Error("memory has grown")
	}
	excludes(t, dump, "forage/engine.run[", "forage/engine/tool.Run(")
	if s.endings["ok"] < total/4 || s.endings["cancelled"] == 0 || s.endings["bug"] > 0 {
		t.Error("the mix of endings is wrong")
	}
}

type soak struct {
	w       *world
	random  *rand.Rand
	pages   []string
	next    int
	endings map[string]int
}

func newSoak(w *world, total int) *soak {
	s := &soak{w: w, random: rand.New(rand.NewPCG(8, 8)), endings: map[string]int{}}
	troubles := []fake.Behaviour{fake.Stall, fake.Cut, fake.Drip, fake.Garble, fake.Drop, fake.RateLimited, fake.NotJSON, fake.FailInside200}
	for _, service := range w.web.All() {
		for range total {
			if s.random.IntN(4) == 0 {
				service.Next(troubles[s.random.IntN(len(troubles))])
			} else {
				service.Next(fake.Normal)
			}
		}
	}
	w.web.SetPage(tides.URL, fake.Page{Title: "Tides", Text: manual(3)})
	site := w.web.Site
	s.pages = []string{
		site.URL + "/articles/1", site.URL + "/articles/2", site.URL + "/absent", site.Serve("/long", "text/markdown", manual(40)),
		site.Handle("/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
	}

	backend := fake.NewCodex(w.t)
	backend.SignIn(w.agentDir())
	w.setenv(backend.Env()...)
	backend.OnQuery("cut", fake.CodexStream(fake.CodexDelta("The port is 80")))
	backend.OnQuery("stall", fake.CodexStream(fake.CodexDelta("Well"), make(chan struct{})))
	return s
}

func (s *soak) call(id int) object {
	pick := func(choices ...string) string { return choices[s.random.IntN(len(choices))] }
	name, arguments := "fetch", object{"fresh": s.random.IntN(2) == 0}
	switch s.random.IntN(10) {
	case 0:
		name = "list"
	case 1:
		name, arguments = "codex_search", object{"queries": []string{pick("cut", "stall", "tides", "moon"), "sun"}}
	case 2:
		arguments["url"], arguments["providers"] = tides.URL, []string{pick("jina", "exa"), pick("tavily", "firecrawl", "tinyfish")}
	case 3, 4:
		arguments["url"], arguments["providers"], arguments["find"] = pick(s.pages...), "direct", pick("", "", "moon")
	case 5:
		name, arguments = "search", searchFor(fmt.Sprint("tides ", id), pick("auto", "library"))
	default:
		name, arguments = "search", searchFor(fmt.Sprint("tides ", id%500), pick("brave", "serper", "serpapi"), pick("exa", "anysearch", "searxng"))
	}
	return object{"id": id, "name": name, "arguments": arguments, "context": object{"session": fmt.Sprint("s", id%7)}}
}

// run makes count calls and waits for them all. Like an impatient user, it cancels those that take long.
func (s *soak) run(r *resident, count int) {
	const atOnce, impatience = 32, 700 * time.Millisecond
	started, lastLine := map[int]time.Time{}, time.Now()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for last := s.next + count; s.next < last || len(started) > 0; {
		for ; s.next < last && len(started) < atOnce; s.next++ {
			started[s.next] = time.Now()
			r.send(s.call(s.next))
		}
		select {
		case <-tick.C:
			if time.Since(lastLine) > patience {
				s.w.t.Fatalf("no result for %v", started)
			}
			for id, at := range started {
				if time.Since(at) > impatience {
					r.send(object{"id": id, "cancel": true})
				}
			}
		case line := <-r.lines:
			id, _ := line.ID.(float64)
			if _, running := started[int(id)]; !running || line.ID == nil {
				s.w.t.Fatalf("a line for a call that is not running: %+v", line)
			}
			if lastLine = time.Now(); line.Result != nil {
				delete(started, int(id))
				s.count(*line.Result)
			}
		}
	}
}

func (s *soak) count(result toolResult) {
	switch {
	case strings.Contains(result.text(), "hit a bug"), len(result.text()) > 51200:
		s.endings["bug"]++
	case strings.HasSuffix(result.text(), "Cancelled."):
		s.endings["cancelled"]++
	case result.IsError:
		s.endings["failed"]++
	default:
		s.endings["ok"]++
	}
}

type footprint struct{ residentMB, files int }

func measure(t testing.TB, pid int) footprint {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := strconv.Atoi(strings.Fields(string(statm))[1])
	return footprint{residentMB: pages * os.Getpagesize() >> 20, files: len(files)}
}
