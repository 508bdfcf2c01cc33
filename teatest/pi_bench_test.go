package teatest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// BenchmarkExtensionLoad loads our extension and pi-web-access by turns, and reports the median of
// Pi's own timer for each. docs/evaluation.md says what it needs.
func BenchmarkExtensionLoad(b *testing.B) {
	baseline, _ := filepath.Abs("baseline/node_modules/pi-web-access")
	if _, err := os.Stat(baseline); err != nil {
		b.Skip("pi-web-access is not installed; see docs/evaluation.md")
	}
	p := newKeylessWorld(b).pi()
	p.setenv("PI_TIMING=1")
	load := func(extension string) (total float64) {
		timer := regexp.MustCompile(regexp.QuoteMeta(extension) + `.* (?:module import|factory): (\d+)ms`)
		stderr := p.start("--no-extensions", "--extension", extension).stderr
		steps := timer.FindAllStringSubmatch(stderr, -1)
		if len(steps) != 2 {
			b.Fatalf("Pi did not time %s:\n%s", extension, stderr)
		}
		for _, step := range steps {
			ms, _ := strconv.ParseFloat(step[1], 64)
			total += ms
		}
		return total
	}
	// The first load compiles, and is cached from then on.
	oursFirst, theirsFirst := load(p.extensionPath("forage.ts")), load(baseline)
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, load(p.extensionPath("forage.ts"))), append(theirs, load(baseline))
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	middle := len(ours) / 2
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours[middle], "forage-ms")
	b.ReportMetric(theirs[middle], "baseline-ms")
	b.ReportMetric(ours[middle]/theirs[middle], "ratio")
	b.ReportMetric(oursFirst, "forage-first-ms")
	b.ReportMetric(theirsFirst, "baseline-first-ms")
}
