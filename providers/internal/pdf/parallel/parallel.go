// Package parallel spreads a loop over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls step with 0, 1, 2 and so on below n, until ctx ends. Every index before one that was
// begun is finished. A panic in a step is raised on the caller's goroutine, where it can be recovered.
func For(ctx context.Context, n int, step func(i int)) {
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		cause   atomic.Pointer[any]
	)
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					cause.Store(&recovered)
				}
			}()
			for ctx.Err() == nil && cause.Load() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				step(i)
			}
		})
	}
	workers.Wait()
	if cause.Load() != nil {
		panic(*cause.Load())
	}
}
