package engine

import (
	"slices"
	"strings"

	"forage/engine/library"
	"forage/providers"
)

// fullKeySuffix keeps a whole page and a selected one from standing in for each other.
// It is spelled as a route, which providers.URLKey leaves as it is.
const fullKeySuffix = "#!forage-full"

// preferringFull moves to the front of a fallback order the services that can give a whole page.
func (p plan) preferringFull() plan {
	if !p.fallback {
		return p
	}
	var full, selective []Service
	for _, service := range p.services {
		if service.GivesFull {
			full = append(full, service)
		} else {
			selective = append(selective, service)
		}
	}
	p.services = append(full, selective...)
	return p
}

// noteSelected says which answers to a request for the whole page may not be that.
func noteSelected(outcomes Outcomes[providers.Page], p plan) {
	for i, outcome := range outcomes {
		if outcome.OK() && slices.ContainsFunc(p.services, func(s Service) bool { return s.Name == outcome.Provider && !s.GivesFull }) {
			outcomes[i].Notes = append(slices.Clone(outcome.Notes), outcome.Provider+" makes its own choice of a page's content, so this may not be all of it.")
		}
	}
}

// permits adds to the caller's rules that a copy must be as whole as was asked. The library also finds
// a page by the address where it was found, which both kinds share.
func (c cache[T]) permits(item library.Item) bool {
	sameKind := c.kind != library.Page || strings.HasSuffix(item.Key, fullKeySuffix) == strings.HasSuffix(c.key, fullKeySuffix)
	return sameKind && c.scopedLibrary.permits(item)
}
