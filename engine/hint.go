package engine

import "forage/providers/clean"

// Hint says in a few words when to choose the provider for a method.
func (s Service) Hint(method Method) string {
	if method == SearchMethod {
		return clean.Line(s.SearchHint)
	}
	return clean.Line(s.FetchHint)
}
