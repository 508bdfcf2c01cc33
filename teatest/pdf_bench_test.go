package teatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkPDF converts two of R's manuals with forage and with pdf-inspector by turns, each as a
// whole command, and reports the medians. docs/evaluation.md says what it needs.
func BenchmarkPDF(b *testing.B) {
	baseline, _ := filepath.Abs("baseline/node_modules/@firecrawl/pdf-inspector")
	if _, err := os.Stat(baseline); err != nil || runtime.GOOS != "linux" {
		b.Skip("needs Linux and pdf-inspector; see docs/evaluation.md")
	}
	const convert = `process.stdout.write(require(process.argv[1])` +
		`.processPdf(require("fs").readFileSync(process.argv[2])).markdown)`
	for _, name := range []string{"R-exts", "refman"} {
		b.Run(name, func(b *testing.B) {
			path := "/usr/share/R/doc/manual/" + name + ".pdf"
			need(b, "node", "/usr/bin/time", path)
			binary(b)
			file, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			var ours, theirs commandRuns
			for b.Loop() {
				w := newKeylessWorld(b) // a new library each time, so that nothing comes from the cache
				ours.add(b, w.command("fetch", "-p", "direct", w.web.Site.Serve("/manual.pdf", "application/pdf", string(file))))
				theirs.add(b, exec.Command("node", "-e", convert, baseline, path))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.report(b, "forage")/theirs.report(b, "baseline"), "ratio")
		})
	}
}

type commandRuns struct {
	seconds []float64
	peakMB  float64
}

// add runs a command under time(1), since the peak that wait4 reports would include this process's own.
func (r *commandRuns) add(b *testing.B, command *exec.Cmd) {
	const leastText = 100_000
	peak := filepath.Join(b.TempDir(), "peak")
	timed := exec.Command("/usr/bin/time", append([]string{"-f", "%M", "-o", peak}, command.Args...)...)
	timed.Env, timed.Dir = command.Env, command.Dir
	started := time.Now()
	text, err := timed.Output()
	r.seconds = append(r.seconds, time.Since(started).Seconds())
	if err != nil || len(text) < leastText {
		b.Fatalf("%s gave %d bytes: %v", command.Path, len(text), err)
	}
	written, _ := os.ReadFile(peak)
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(written)), 64)
	r.peakMB = max(r.peakMB, kilobytes/1000)
}

func (r *commandRuns) report(b *testing.B, who string) (median float64) {
	slices.Sort(r.seconds)
	median = r.seconds[len(r.seconds)/2]
	b.ReportMetric(median, who+"-s")
	b.ReportMetric(r.peakMB, who+"-MB")
	return median
}
