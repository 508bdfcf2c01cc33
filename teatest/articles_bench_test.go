package teatest

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// BenchmarkArticles fetches a corpus of articles, one after another, in one resident forage and in
// one resident pi-web-access (its own MCP server, with only the http route). docs/evaluation.md says what it needs.
func BenchmarkArticles(b *testing.B) {
	corpus := os.Getenv("ARTICLE_CORPUS")
	server, _ := filepath.Abs("baseline/node_modules/pi-web-access/dist/mcp-cli.js")
	if corpus == "" || runtime.GOOS != "linux" {
		b.Skip("needs Linux, and ARTICLE_CORPUS set to a folder with html/*.html.gz")
	}
	need(b, "node", server)
	binary(b)
	var ours, theirs corpusRun
	for b.Loop() {
		w := newKeylessWorld(b) // a new library each time, so that nothing comes from the cache
		urls := serveCorpus(b, w, corpus)
		ours.add(urls, residentForage(w))
		theirs.add(urls, residentBaseline(b, w, server))
	}
	ours.report(b, "forage")
	theirs.report(b, "baseline")
	b.ReportMetric(float64(theirs.total)/float64(ours.total), "times-faster")
	b.ReportMetric(ours.peakMB/theirs.peakMB, "share-of-memory")
	b.ReportMetric(0, "ns/op")
}

// articleReader is a running process that reports whether it could read a page.
type articleReader struct {
	process *os.Process
	read    func(url string) bool
	stop    func()
}

type corpusRun struct {
	times  []time.Duration
	total  time.Duration
	failed int
	peakMB float64
}

func (r *corpusRun) add(urls []string, reader articleReader) {
	defer reader.stop()
	for _, url := range urls {
		started := time.Now()
		if !reader.read(url) {
			r.failed++
		}
		took := time.Since(started)
		r.times, r.total = append(r.times, took), r.total+took
	}
	// The peak that wait4 reports would include this process's own, from before the exec.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", reader.process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes, _ := strconv.ParseFloat(strings.Fields(peak)[0], 64)
	r.peakMB = max(r.peakMB, kilobytes*1024/1e6)
}

func (r *corpusRun) report(b *testing.B, name string) {
	slices.Sort(r.times)
	b.ReportMetric(r.total.Seconds()/float64(b.N), name+"-total-s")
	b.ReportMetric(r.times[len(r.times)/2].Seconds()*1000, name+"-median-ms")
	b.ReportMetric(r.peakMB, name+"-peak-MB")
	b.ReportMetric(float64(r.failed)/float64(b.N), name+"-failed")
}

func serveCorpus(b *testing.B, w *world, corpus string) (urls []string) {
	files, _ := filepath.Glob(filepath.Join(corpus, "html", "*.html.gz"))
	if len(files) == 0 {
		b.Fatalf("%s has no html/*.html.gz", corpus)
	}
	for i, file := range files {
		unpacked, err := gzip.NewReader(strings.NewReader(w.read(file)))
		if err != nil {
			b.Fatal(err)
		}
		page, err := io.ReadAll(unpacked)
		if err != nil {
			b.Fatal(err)
		}
		urls = append(urls, w.web.Site.Serve(fmt.Sprint("/corpus/", i), "text/html; charset=utf-8", string(page)))
	}
	return urls
}

func residentForage(w *world) articleReader {
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	r := w.resident()
	r.call("list", object{}) // like the baseline's handshake, this keeps start-up out of the first page
	return articleReader{
		process: r.command.Process,
		read: func(url string) bool {
			return !r.call("fetch", object{"url": url, "providers": []string{"direct"}}).IsError
		},
		stop: func() { r.stdin.Close(); r.wait() },
	}
}

func residentBaseline(b *testing.B, w *world, server string) articleReader {
	w.write(filepath.Join(w.agentDir(), "web-search.json"), marshal(b, object{
		"fetchRouting": object{"providers": []string{"http"}, "allowRemoteHostedProviders": false},
		"ssrf":         object{"allowRanges": []string{"127.0.0.1/32"}},
	}))
	command := exec.Command("node", server)
	command.Dir = w.dir
	command.Env = []string{
		"HOME=" + w.home, "TMPDIR=" + w.tmp, "PI_CODING_AGENT_DIR=" + w.agentDir(), "PATH=" + os.Getenv("PATH"),
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "benchmark", Version: "1"}, nil).Connect(b.Context(),
		&mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return articleReader{
		process: command.Process,
		read: func(url string) bool {
			result, err := session.CallTool(b.Context(),
				&mcp.CallToolParams{Name: "fetch_content", Arguments: object{"url": url}})
			return err == nil && !result.IsError
		},
		stop: func() { _ = session.Close() },
	}
}
