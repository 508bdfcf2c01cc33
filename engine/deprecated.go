package engine

import "context"

// ClearLibrary is ClearLibraryContext without a context or progress.
//
// Deprecated: Use [Engine.ClearLibraryContext].
func (e *Engine) ClearLibrary() error { return e.ClearLibraryContext(context.Background(), nil) }
