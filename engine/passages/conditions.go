package passages

import (
	"slices"
	"strings"

	"forage/providers/markdown"
)

// withConditions adds to some ranges of a file the lines under which they hold.
func (d *rankedPage) withConditions(ranges []markdown.Range, entry *markdown.Entry) []markdown.Range {
	all := slices.Clone(ranges)
	for _, r := range ranges {
		all = append(all, d.directivesOver(r.Start)...)
	}
	if entry != nil {
		all = append(all, d.conditionsOf(entry)...)
	}
	return d.merge(all)
}

// conditionsOf gives the lines under which a definition holds, such as "if windows:" and "else:", with the
// definitions between them and it. One that always holds has none.
func (d *rankedPage) conditionsOf(entry *markdown.Entry) []markdown.Range {
	s, isConditional := surroundings{rankedPage: d, limit: maxTerms}, false
	signature := entry.Signature
	for p := d.fileRoot(); signature.Len() > 0; {
		inside := d.childrenIn(p, signature)
		if len(inside) == 0 {
			break
		}
		p = inside[0]
		s.addGroups(p)
		if p.Start >= entry.Offset || len(d.childrenOf(p)) == 0 {
			break
		}
		if len(p.frame) > 0 && p.frame[0].End <= entry.Offset {
			s.ranges = append(s.ranges, p.frame[0])
		}
		isConditional = isConditional || !d.startsEntry(p.Start)
	}
	if !isConditional {
		return nil
	}
	return s.ranges
}

// directivesOver gives the #if and #else lines of the C family that an offset is under, but for a header's guard.
func (d *rankedPage) directivesOver(offset int) []markdown.Range {
	if !slices.Contains([]string{"c", "cpp", "csharp"}, d.File().Language) {
		return nil
	}
	if d.directives == nil {
		d.directives = []markdown.Range{}
		for line := range d.File().Body.Lines(d.Text) {
			if directiveOf(line.Of(d.Text)) != "" {
				d.directives = append(d.directives, line)
			}
		}
	}
	var open [][]markdown.Range
	for i, line := range d.directives {
		if line.Start >= offset {
			break
		}
		switch name, last := directiveOf(line.Of(d.Text)), len(open)-1; {
		case strings.HasPrefix(name, "if"):
			open = append(open, []markdown.Range{line})
		case last < 0:
		case i == 1 && strings.HasPrefix(name, "define"):
			open[last] = nil
		case strings.HasPrefix(name, "el"):
			open[last] = append(open[last], line)
		case strings.HasPrefix(name, "endif"):
			open = open[:last]
		}
	}
	return slices.Concat(open...)
}

// directiveOf gives what follows the # of a line, if it has one.
func directiveOf(line string) string {
	if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#"); found {
		return strings.TrimLeft(rest, " \t")
	}
	return ""
}
