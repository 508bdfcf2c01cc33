package extract

import (
	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// article trims a page to its prose.
func article(root, body *html.Node, f facts) *html.Node {
	parser := readability.NewParser()
	parser.KeepClasses, parser.DisableJSONLD = true, true
	// It picks from a copy of the tree, so body is still whole afterwards.
	found, err := parser.ParseAndMutate(root, nil)
	if err != nil || found.Node == nil {
		return mainRegion(body)
	}
	if region := mainRegion(body); losesReference(region, found.Node) {
		return region
	}
	return found.Node
}

// losesReference reports that trimming dropped code or definitions, the sign of documentation from an unknown generator.
func losesReference(region, trimmed *html.Node) bool {
	lost := func(name atom.Atom) int { return len(findAll(region, tag(name))) - len(findAll(trimmed, tag(name))) }
	return lost(atom.Pre) > 0 || lost(atom.Dt) >= 10
}
