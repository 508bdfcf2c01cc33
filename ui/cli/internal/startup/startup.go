// Package startup holds the garbage collector back while the other packages initialise.
// They build 7 MB of tables, and collecting three times on the way adds a tenth to every start.
//
// Only a package with no imports is initialised early enough, which rules out debug.SetGCPercent.
package startup

// The collector waits for the heap to double. The ballast is never touched, so it takes no memory.
var ballast = new([12 << 20]byte) //nolint:unused // holding it is its use

// Done hands the heap back to the collector.
func Done() { ballast = nil }
