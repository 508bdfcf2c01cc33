package direct

import (
	"context"
	"net/http"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

const (
	// extractionMemory is what the large extractions of one process may take together.
	extractionMemory = 512 << 20
	// At its peak an extraction takes about this many bytes for each of a text's, a zip file's or another's.
	textExpansion, zipExpansion, binaryExpansion = 50, 150, 8
	// Text up to smallPage bytes has a queue of its own, so that it never waits behind a large document.
	smallPage = 1 << 20
)

// admission keeps extractions within a budget of memory and cores. Each queue is first come, first served.
type admission struct {
	cores        int64
	small, large *semaphore.Weighted
}

func newAdmission(cores int64) *admission {
	return &admission{
		cores: cores, small: semaphore.NewWeighted(min(cores, extractionMemory/(smallPage*textExpansion))),
		large: semaphore.NewWeighted(extractionMemory),
	}
}

var extractions = newAdmission(int64(runtime.GOMAXPROCS(0)))

// extractDocument is extract.Read, of what may be gzipped, within the process's memory budget.
func extractDocument(ctx context.Context, source extract.Source) (extract.Result, error) {
	source, err := unzipped(source)
	if err != nil {
		return extract.Result{}, err
	}
	return extractions.run(ctx, source, extract.Read)
}

// run waits in the queue with the call's timeout paused. It returns as soon as ctx ends,
// but releases its share only once read has stopped, since some parsers cannot be interrupted.
func (a *admission) run(
	ctx context.Context, source extract.Source, read func(context.Context, extract.Source) (extract.Result, error),
) (extract.Result, error) {
	report := func(step string) {
		if source.Progress != nil {
			source.Progress(step)
		}
	}
	queue, weight := a.queueFor(source.Body)
	if !queue.TryAcquire(weight) {
		report("Waiting for other pages to be read")
		resume := providers.PauseClock(ctx)
		err := queue.Acquire(ctx, weight)
		resume()
		if err != nil {
			return extract.Result{}, err
		}
		report("Reading the page")
	} else if len(source.Body) > smallPage {
		report("Reading the page")
	}
	var (
		document extract.Result
		err      error
		done     = make(chan struct{})
	)
	// OCR takes minutes and has a queue of its own, so other documents need not wait for it.
	release := sync.OnceFunc(func() { queue.Release(weight) })
	source.Waiting = release
	go func() {
		defer close(done)
		defer release()
		defer func() {
			if cause := recover(); cause != nil {
				err = wire.Fail(wire.Unknown, "This page broke the extractor (%.120v). Try another provider.", cause)
			}
		}()
		document, err = read(ctx, source)
	}()
	select {
	case <-done:
		return document, err
	case <-ctx.Done():
		return extract.Result{}, ctx.Err()
	}
}

// queueFor weighs a large body as at least one core's share of the budget, and at most all of it.
func (a *admission) queueFor(body []byte) (queue *semaphore.Weighted, weight int64) {
	size := int64(len(body))
	media := http.DetectContentType(body)
	switch isText := strings.HasPrefix(media, "text/"); {
	case isText && size <= smallPage:
		return a.small, 1
	case isText:
		weight = size * textExpansion
	case media == "application/zip":
		weight = size * zipExpansion
	default:
		weight = size * binaryExpansion
	}
	return a.large, min(max(weight, extractionMemory/a.cores), extractionMemory)
}
