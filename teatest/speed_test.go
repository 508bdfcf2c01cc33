package teatest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"forage/engine/library"
	"forage/providers"
)

// sideBySide runs forage's work and its baseline turn about, so that both meet the same noise,
// and reports the median of each and their ratio.
func sideBySide(b *testing.B, ours, baseline func()) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, work := range []func(){ours, baseline} {
			start := time.Now()
			work()
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(all []time.Duration) float64 {
		slices.Sort(all)
		return float64(all[len(all)/2]) / float64(time.Millisecond)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "forage-ms")
	b.ReportMetric(median(times[1]), "baseline-ms")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
}

func BenchmarkOneCallStart(b *testing.B) {
	floor, err := goBuild("floor", "./testdata/floor")
	if err != nil {
		b.Fatal(err)
	}
	w := newWorld(b)
	var ours, theirs time.Duration
	start := func(processor *time.Duration, path string, args ...string) func() {
		return func() {
			command := exec.Command(path, args...)
			command.Env = w.env
			if command.Run() != nil {
				b.Fatal(path, " failed")
			}
			*processor += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		}
	}
	sideBySide(b, start(&ours, binary(b), "--tool", "list"), start(&theirs, floor))
	b.ReportMetric(float64(ours)/float64(theirs), "cpu-ratio")
}

// Every query is new, so each call asks the service and is recorded in the library.
func BenchmarkResidentSearch(b *testing.B) {
	w := newWorld(b)
	tavily := w.web.Service("tavily")
	command := w.command("--tool")
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() { _, _ = stdin.Close(), command.Wait() }()
	lines, calls := bufio.NewReader(stdout), 0
	sideBySide(b, func() {
		calls++
		fmt.Fprintf(stdin, `{"id":"%d","name":"search","arguments":{"query":"tides %[1]d","providers":["tavily"]}}`+"\n",
			calls)
		if line, err := lines.ReadString('\n'); err != nil || !strings.Contains(line, "5 results via tavily") {
			b.Fatal(line, err)
		}
	}, func() {
		request, _ := http.NewRequest(http.MethodPost, tavily.URL+"/search",
			strings.NewReader(`{"query":"tides","max_results":5}`))
		request.Header = http.Header{
			"Authorization": {"Bearer " + tavily.Key()}, "Content-Type": {"application/json"}, "Accept": {"application/json"},
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.StatusCode != http.StatusOK {
			b.Fatal(response, err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	})
}

// Bytes allocated stand in for time, as they do not vary with the machine's load.
func TestPackagesDoLittleAtStart(t *testing.T) {
	w := newWorld(t)
	w.setenv("GODEBUG=inittrace=1")
	ours, all := 0, 0
	for _, match := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`).
		FindAllStringSubmatch(w.run("--version").stderr, -1) {
		bytes, _ := strconv.Atoi(match[2])
		all += bytes
		if strings.HasPrefix(match[1], "forage/") {
			ours += bytes
		}
	}
	if all == 0 || ours > 1<<20 || all > 16<<20 {
		t.Errorf("initialisation allocates %d KiB, %d KiB of it in forage's own packages", all>>10, ours>>10)
	}
}

// BenchmarkOpeningTheApp times the binary on a terminal, from its start until the Library pane lists the newest page.
func BenchmarkOpeningTheApp(b *testing.B) {
	w, stored := newWorld(b), 0
	w.setenv("TERM=screen")
	for _, pages := range []int{1_000, 10_000} {
		store := library.New(w.dataDir())
		for ; stored < pages; stored++ {
			url := fmt.Sprint("https://example.org/", stored)
			item := library.PageItem(url,
				providers.Page{URL: url, Title: fmt.Sprintf("Table-%d-of-tides", stored+1), Text: manual(3)})
			store.Append(library.Who{Agent: true, Session: fmt.Sprint(stored / 20)}, library.Entry{Item: item})
		}
		if err := store.Close(context.Background(), nil); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("pages=", pages), func(b *testing.B) {
			for b.Loop() {
				w.startUntilShown(fmt.Sprintf("Table-%d-of-tides", pages), "library")
			}
		})
	}
}

// BenchmarkIdleApp counts the times that an idle app's threads wake, as Linux records them.
// One that never wakes uses no CPU.
func BenchmarkIdleApp(b *testing.B) {
	need(b, "/proc/self/task")
	term := newWorld(b).terminal(80, 24, binary(b), "open", "tides")
	term.see("5 results")
	term.press("Enter")
	term.see("High water at harbour 1", "n next")
	threads := fmt.Sprintf("/proc/%d/task/*/status", term.panePID())
	wakes := func() (total int) {
		files, _ := filepath.Glob(threads)
		for _, file := range files {
			status, _ := os.ReadFile(file)
			_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
			var count int
			_, _ = fmt.Sscan(rest, &count)
			total += count
		}
		return total
	}
	time.Sleep(5 * time.Second) // for the last writes to end
	before := wakes()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(wakes()-before)/float64(b.N), "wakes/s")
}

// BenchmarkOneCallSearch is a whole process that searches, with a new query each time, and records that in the library.
func BenchmarkOneCallSearch(b *testing.B) {
	w := newWorld(b)
	for calls := 0; b.Loop(); calls++ {
		contains(b, w.tool("search", searchFor(fmt.Sprint("tides ", calls), "tavily")).text(), "5 results via tavily")
	}
}

// BenchmarkOpeningALargePage times the binary on a terminal, from its start until it shows the top
// of 5 MiB of Markdown.
func BenchmarkOpeningALargePage(b *testing.B) {
	w := newWorld(b)
	w.setenv("TERM=screen")
	const section = "## Tides\n\n" +
		"Ebb and flow follow the *moon*, as [the tables](tables.md) and `tide_at(hour)` show.\n\n" +
		"- High water\n- Low water\n\n"
	url := w.web.Site.Serve("/large.md", "text/markdown",
		"Top-of-the-page\n\n"+strings.Repeat(section, 5<<20/len(section)))
	for b.Loop() {
		b.StopTimer()
		_ = os.RemoveAll(w.dataDir())
		b.StartTimer()
		w.startUntilShown("Top-of-the-page", "open", url)
	}
}

// startUntilShown runs the binary on a terminal until it has drawn a word.
func (w *world) startUntilShown(word string, args ...string) {
	command := w.command(args...)
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 160, Rows: 45})
	if err != nil {
		w.t.Fatal(err)
	}
	shown, _ := regexp.MatchReader(word, bufio.NewReader(terminal))
	_, _, _ = command.Process.Kill(), command.Wait(), terminal.Close()
	if !shown {
		w.t.Fatal(word, " was not shown")
	}
}
