package engine

import "forage/engine/library"

// Store lets a test fill the cache.
func (e *Engine) Store() *library.Store { return e.library }
