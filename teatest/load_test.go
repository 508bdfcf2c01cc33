package teatest

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// peakMemory is the most memory that a running process has held, in bytes.
func peakMemory(t testing.TB, pid int) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		t.Skip("this system does not tell a process's peak memory")
	}
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return kilobytes << 10
}

func TestMeasureMemoryOfLargeTablesAtOnce(t *testing.T) {
	measures(t)
	const pages = 6
	w := newWorld(t)
	w.setenv(allowLoopback)
	var table strings.Builder
	table.WriteString("<title>Tides</title><table><tr><th>Day<th>Harbour<th>High<th>Low")
	for row := 0; table.Len() < 9<<20; row++ {
		fmt.Fprintf(&table, "<tr><td>%d</td><td>Harbour %d</td><td>%d.4</td><td>0.%d</td></tr>", row, row%97, row%9, row%7)
	}
	r := w.resident()
	for i := range pages {
		url := w.web.Site.Serve(fmt.Sprint("/table", i), "text/html", table.String())
		r.send(object{"id": i, "name": "fetch", "arguments": object{"url": url, "providers": "direct", "max_bytes": 2000}})
	}
	for range pages {
		_, result := r.result()
		contains(t, result.text(), "Harbour 3")
	}
	peak := peakMemory(t, r.command.Process.Pid)
	t.Logf("%d MB at the peak", peak/1e6)
	if peak > 1000e6 {
		t.Error("that is over 1 GB")
	}
}
