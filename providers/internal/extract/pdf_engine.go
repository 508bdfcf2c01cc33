package extract

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"forage/providers/wire"
	"forage/settings"
)

const (
	pdfsAtOnce = 2
	// pdfMemoryPages allows each PDF 512 MiB, in WebAssembly's pages.
	pdfMemoryPages = 8192
)

var pdfEngine = new(lazyPDFium)

// lazyPDFium is PDFium as WebAssembly. It is compiled on first use, and the result is cached on disk.
type lazyPDFium struct {
	start sync.Once
	ready chan struct{}
	pool  pdfium.Pool
	err   error
}

// await waits for the engine. A call that gives up leaves it compiling for the next.
func (e *lazyPDFium) await(ctx context.Context, progress func(string)) (pdfium.Pool, error) {
	cache := filepath.Join(settings.CacheDir(), "pdfium")
	e.start.Do(func() {
		e.ready = make(chan struct{})
		go func() {
			defer close(e.ready)
			if e.pool, e.err = compilePDFium(cache); e.err != nil && os.RemoveAll(cache) == nil {
				e.pool, e.err = compilePDFium(cache) // the cached form may have been damaged
			}
		}()
	})
	select {
	case <-e.ready:
	default:
		if compiled, _ := filepath.Glob(filepath.Join(cache, "*", "*")); len(compiled) == 0 {
			progress("Preparing the PDF reader (first use only, about 10 s)")
		}
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-e.ready:
	}
	if e.err != nil {
		return nil, wire.Fail(wire.Unknown, "The PDF reader could not start (%.120s). Try a hosted provider such as jina.", e.err)
	}
	return e.pool, nil
}

func compilePDFium(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfMemoryPages).
		WithCloseOnContextDone(true)
	// With nowhere to write, it still works, only slowly each time.
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: pdfsAtOnce, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		// Left nil, this would mount the whole file system.
		FSConfig: wazero.NewFSConfig(),
	})
}
