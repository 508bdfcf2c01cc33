package docx

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// column is the name of a chart's series, and its values by their place.
type column struct {
	name   string
	values map[int]string
}

// chart writes a chart's titles, and a table of the figures that it was last drawn from.
func (p *part) chart(space *node, m marks) string {
	var out strings.Builder
	for title := range space.all("title") {
		if text := cmp.Or(title.find("v"), title.child("tx")).words(); text != "" {
			out.WriteString(p.budget.Spend("<p>") + p.line(m, text) + "</p>")
		}
	}
	columns, places := columnsOf(space), map[int]string{}
	for _, c := range columns {
		maps.Copy(places, c.values)
	}
	if len(places) == 0 {
		return out.String() + p.gapBlock(m, "chart")
	}
	writeRow := func(tag string, text func(column) string) {
		out.WriteString("<tr>")
		for _, c := range columns {
			out.WriteString(p.budget.Spend("<"+tag+">") + p.line(m, text(c)) + "</" + tag + ">")
		}
		out.WriteString("</tr>")
	}
	out.WriteString("<table>")
	writeRow("th", func(c column) string { return c.name })
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if p.failure() == nil {
			writeRow("td", func(c column) string { return c.values[place] })
		}
	}
	return out.String() + "</table>"
}

// columnsOf gives each series a column, after one for its categories unless they are those of the last.
func columnsOf(space *node) (columns []column) {
	var last map[int]string
	for series := range space.all("ser") {
		categories := pointsOf(cmp.Or(series.child("cat"), series.child("xVal")))
		if len(categories) > 0 && !maps.Equal(categories, last) {
			columns, last = append(columns, column{values: categories}), categories
		}
		name := series.child("tx").find("v").words()
		columns = append(columns, column{name, pointsOf(cmp.Or(series.child("val"), series.child("yVal")))})
		if sizes := pointsOf(series.child("bubbleSize")); len(sizes) > 0 {
			columns = append(columns, column{strings.TrimSpace(name + " size"), sizes})
		}
	}
	return columns
}

func pointsOf(cache *node) map[int]string {
	points, format := map[int]string{}, cache.find("formatCode").words()
	for point := range cache.all("pt") {
		// Categories in several levels are listed from the innermost.
		place := index(point, "idx")
		points[place] = strings.TrimSpace(spellValue(point.words(), format) + " " + points[place])
	}
	return points
}

// spellValue writes a spreadsheet's number as a date or a percentage if its format does, and without binary noise.
func spellValue(text, format string) string {
	const digits, lastDay = 15, 2_958_465
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil, format == "":
		return text
	case containsAny(format, "yy", "mmm", "m/d", "d/m") && number > 0 && number <= lastDay:
		return time.Date(1899, time.December, 30+int(number), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case strings.Contains(format, "0%"):
		return strconv.FormatFloat(100*number, 'g', digits, 64) + "%"
	}
	return strconv.FormatFloat(number, 'g', digits, 64)
}
