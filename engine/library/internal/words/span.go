// Package words holds the type behind library.Span, whose import path is part of the released API.
package words

// Span is a range of bytes.
type Span struct{ Start, End int }
