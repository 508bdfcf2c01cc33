package engine

import (
	"context"

	"forage/engine/meaning"
	"forage/engine/passages"
	"forage/providers/markdown"
)

// Model is the folder of the model that matches by meaning, whether or not that is installed.
func (e *Engine) Model() *meaning.Folder { return e.model }

// Rank finds the parts of the sources that best answer a query. The error is that of ctx.
func (e *Engine) Rank(ctx context.Context, query string, sources ...*markdown.Document) (*passages.Ranking, error) {
	return passages.Rank(query, sources...), ctx.Err()
}
