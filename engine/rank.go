package engine

import (
	"context"

	"forage/engine/meaning"
	"forage/engine/passages"
	"forage/providers/markdown"
)

// Model is the folder of the model that matches by meaning, whether or not that is installed.
func (e *Engine) Model() *meaning.Folder { return e.model }

// Rank finds the parts of the sources that best answer a query: by words and, if those are not sure, by meaning.
// The error is that of ctx.
func (e *Engine) Rank(ctx context.Context, query string, sources ...*markdown.Document) (*passages.Ranking, error) {
	ranking := passages.Rank(query, sources...)
	return ranking, passages.Refine(ctx, e.model, ranking)
}
