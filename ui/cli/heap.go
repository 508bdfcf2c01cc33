package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapFloor is how large the heap may grow before it is collected, however little of it is live.
// Go's own 4 MiB would have several collections run for each page that is read.
const heapFloor = 16 << 20

// keepHeapFloor sets the GC percentage, now and after each collection. The user's own GOGC is left alone.
func keepHeapFloor() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const usualPercent, goFloor = 100, 4 << 20
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(samples)
	live, globals := int(samples[0].Value.Uint64()), int(samples[1].Value.Uint64())
	debug.SetGCPercent(max(usualPercent, usualPercent*(heapFloor-live)/max(live+globals, goFloor)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { keepHeapFloor() }, struct{}{})
}
