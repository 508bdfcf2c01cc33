package providers

import "forage/providers/internal/extract"

// FullHint ends each note that says text may be missing. An app can put its own key in its place.
const FullHint = extract.FullHint

// GivesFull reports whether the provider heeds Target.Full.
func (p Provider) GivesFull() bool {
	return p.Source == "" && (!p.Hosted || p.Name == firecrawl().Name || p.Name == jina().Name)
}
