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
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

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
	w.setenv(allowLoopback, "GOTRACEBACK=all", "GODEBUG=gctrace=1")
	s := newSoak(w, total)
	stderr := filepath.Join(w.home, "stderr")
	r := w.residentWith(func(command *exec.Cmd) { command.Stderr, _ = os.Create(stderr) })

	s.run(r, total/3)
	warm := w.footprint(r.command.Process.Pid, stderr)
	s.run(r, total-total/3)
	end := w.footprint(r.command.Process.Pid, stderr)

	// SIGQUIT makes Go list its goroutines as it exits.
	_ = r.command.Process.Signal(syscall.SIGQUIT)
	for line := range r.lines {
		t.Errorf("a line after the last result: %+v", line)
	}
	r.wait()
	dump := w.read(stderr)
	goroutines := len(regexp.MustCompile(`(?m)^goroutine \d+`).FindAllString(dump, -1))
	overflow, _ := filepath.Glob(filepath.Join(w.tmp, "forage-output-*"))
	t.Logf("%d calls %v; after a third %+v; at the end %+v, %d goroutines, %d overflow files", total, s.endings, warm, end,
		goroutines, len(overflow))

	// Up to 64 idle connections are kept in each pool, each with a file and two goroutines.
	const pooled = 2 * 64
	if end.files > pooled+40 || goroutines == 0 || goroutines > 2*pooled+40 || len(overflow) > 200+32 {
		t.Error("files or goroutines have piled up")
	}
	if end.liveMB > warm.liveMB+12 {
		t.Error("memory has grown")
	}
	if left := leftOverCalls(dump); len(left) > 0 {
		t.Errorf("goroutines outlived their calls: %q", left)
	}
	if s.endings["ok"] < total/4 || s.endings["cancelled"] == 0 || s.endings["bug"] > 0 {
		t.Error("the mix of endings is wrong")
	}
}

// leftOverCalls lists the functions in a dump of goroutines that work for a call.
// Going by package, it outlasts any renaming.
func leftOverCalls(dump string) []string {
	return regexp.MustCompile(`(?m)^forage/(?:engine|engine/tool|codex|providers[/\w]*)\..*`).FindAllString(dump, -1)
}

func TestACallUnderWayShowsInADump(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("GOTRACEBACK=all")
	service, stderr := w.web.Service(stallingService), filepath.Join(w.home, "stderr")
	service.Next(fake.Stall)
	r := w.residentWith(func(command *exec.Cmd) { command.Stderr, _ = os.Create(stderr) })
	r.send(object{"id": 1, "name": "search", "arguments": searchFor("tides", stallingService)})
	eventually(t, func() error { return lacking(fmt.Sprint("requests: ", len(service.Requests())), "requests: 1") })
	_ = r.command.Process.Signal(syscall.SIGQUIT)
	r.wait()
	if dump := w.read(stderr); len(leftOverCalls(dump)) == 0 {
		t.Errorf("no call shows in:\n%s", dump)
	}
}

const stallingService = "serpapi"

type soak struct {
	w      *world
	random *rand.Rand
	pages  []string
	next   int
	// doomed holds the calls that are to be cancelled, each with how many more results it waits for.
	doomed  map[int]int
	endings map[string]int
}

func newSoak(w *world, total int) *soak {
	s := &soak{w: w, random: rand.New(rand.NewPCG(8, 8)), doomed: map[int]int{}, endings: map[string]int{}}
	troubles := []fake.Behaviour{
		fake.Cut, fake.Drip, fake.Garble, fake.Drop, fake.RateLimited, fake.NotJSON, fake.FailInside200,
	}
	for _, service := range w.web.All() {
		for range total {
			if service == w.web.Service(stallingService) {
				service.Next(fake.Stall)
			} else if s.random.IntN(4) == 0 {
				service.Next(troubles[s.random.IntN(len(troubles))])
			} else {
				service.Next(fake.Normal)
			}
		}
	}
	w.web.SetPage(tides.URL, fake.HostedPage{Title: "Tides", Text: manual(3)})
	site := w.web.Site
	s.pages = []string{
		site.URL + "/articles/1", site.URL + "/articles/2", site.URL + "/absent",
		site.Serve("/long", "text/markdown", manual(40)),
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
		arguments["url"], arguments["providers"] = tides.URL,
			[]string{pick("jina", "exa"), pick("tavily", "firecrawl", "tinyfish")}
	case 3, 4:
		arguments["url"], arguments["providers"], arguments["find"] = pick(s.pages...), "direct", pick("", "", "moon")
	case 5:
		name, arguments = "search", searchFor(fmt.Sprint("tides ", id), pick("auto", "library"))
	default:
		name, arguments = "search", searchFor(fmt.Sprint("tides ", id%500), pick("brave", "serper", "serpapi"),
			pick("exa", "anysearch", "searxng"))
	}
	return object{"id": id, "name": name, "arguments": arguments, "context": object{"session": fmt.Sprint("s", id%7)}}
}

// start sends the next call. Those that would never end are doomed, and so is one in ten of the rest.
func (s *soak) start(r *resident) {
	call := marshal(s.w.t, s.call(s.next))
	if strings.Contains(call, "stall") || strings.Contains(call, stallingService) || s.random.IntN(10) == 0 {
		s.doomed[s.next] = s.random.IntN(16)
	}
	r.send(call)
	s.next++
}

// run makes count calls and waits for them all. Cancelling goes by results, not by the clock,
// so that a busy machine gets the same mix of endings.
func (s *soak) run(r *resident, count int) {
	const atOnce = 32
	running := map[int]bool{}
	for last := s.next + count; s.next < last || len(running) > 0; {
		for s.next < last && len(running) < atOnce {
			running[s.next] = true
			s.start(r)
		}
		onlyDoomed := len(s.doomed) == len(running)
		for id := range s.doomed {
			s.doomed[id]--
			if s.doomed[id] < 0 || onlyDoomed {
				r.send(object{"id": id, "cancel": true})
			}
		}
		answered, result := r.result()
		id, isNumber := answered.(float64)
		if !isNumber || !running[int(id)] {
			s.w.t.Fatalf("a result for %v, which is not running: %+v", answered, result)
		}
		delete(running, int(id))
		delete(s.doomed, int(id))
		s.count(result)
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

type footprint struct{ liveMB, files int }

// footprint takes the least live heap of the latest collections, from their trace. Resident size
// would depend on how far the collector had fallen behind.
func (w *world) footprint(pid int, gcTrace string) footprint {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	var live []int
	for _, match := range regexp.MustCompile(`\d+->\d+->(\d+) MB`).FindAllStringSubmatch(w.read(gcTrace), -1) {
		megabytes, _ := strconv.Atoi(match[1])
		live = append(live, megabytes)
	}
	return footprint{liveMB: slices.Min(live[max(len(live)-5, 0):]), files: len(files)}
}
