package engine

import (
	"context"
	"errors"
	"runtime"
	"time"

	"forage/engine/library"
	"forage/engine/meaning"
	"forage/providers/wire"
)

// embedOn loads the model only when there is a text for it.
func embedOn(folder *meaning.Folder, cores int) library.Embed {
	return func(ctx context.Context, texts []string) ([]meaning.Vector, error) {
		model, err := folder.Model()
		if err != nil {
			return nil, err
		}
		return model.Embed(ctx, texts, cores)
	}
}

// Index makes the vectors that a collection lacks, or for zero the library, on every core. observe may be nil.
func (e *Engine) Index(
	ctx context.Context, collection int64, observe func(library.Indexing),
) (library.Indexing, error) {
	switch _, err := e.model.Model(); {
	case errors.Is(err, meaning.ErrNotInstalled):
		return library.Indexing{}, wire.Fail(wire.NotFound, "Indexing needs the model. Get it with: forage model install")
	case err != nil:
		return library.Indexing{}, wire.Fail(wire.Unknown, "%v Mend it with: forage model install", err)
	}
	return e.library.History.MakeVectors(ctx, collection, embedOn(e.model, runtime.GOMAXPROCS(0)), observe)
}

// IndexInBackground makes the library's vectors on one core, now and after each change, until ctx ends.
// It calls observe once a second while it works, and with the zero Indexing when it has done some.
func (e *Engine) IndexInBackground(ctx context.Context, observe func(library.Indexing)) {
	for {
		if e.model.Installed() {
			shownAt := time.Now()
			// Searching goes on by words after a failure, and Index says what it is.
			made, _ := e.library.History.MakeVectors(ctx, 0, embedOn(e.model, 1), func(progress library.Indexing) {
				if time.Since(shownAt) > time.Second {
					shownAt = time.Now()
					observe(progress)
				}
			})
			if made.Done > 0 {
				observe(library.Indexing{})
			}
			_ = wire.Sleep(ctx, time.Second) // changes come in bursts
		}
		select {
		case <-ctx.Done():
			return
		case <-e.library.Changed():
		}
	}
}
