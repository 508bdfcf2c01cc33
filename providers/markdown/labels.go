package markdown

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"forage/providers/clean"
)

// LabelAnchor is the anchor that records what is printed on a PDF's page, where that is not its number.
// It names the page too, since two pages may share a label or an offset.
func LabelAnchor(page int, label string) string {
	return "page=" + strconv.Itoa(page) + "&label=" + url.QueryEscape(label)
}

// Label is what is printed on a PDF's page, such as "iv". It is "" if that is the page's number, or is not known.
func (d *Document) Label(page int) string { return d.pageLabels()[page] }

// PrintedPage is how a reader knows a PDF's page: by its label, else by its number.
func (d *Document) PrintedPage(page int) string { return cmp.Or(d.Label(page), strconv.Itoa(page)) }

func (d *Document) pageLabels() map[int]string {
	return d.labels.get(func() map[int]string {
		labels := map[int]string{}
		for id := range d.Anchors {
			if !strings.HasPrefix(id, "page=") {
				continue
			}
			parameters, _ := url.ParseQuery(id)
			page, err := strconv.Atoi(parameters.Get("page"))
			if err == nil && parameters.Has("label") {
				labels[page] = clean.Line(parameters.Get("label"))
			}
		}
		return labels
	})
}

// resolveLabel finds the first page that label=iv names, or page=iv. A number after page= is always the file's own.
func (d *Document) resolveLabel(fragment string) (offset int, found bool) {
	parameters, _ := url.ParseQuery(fragment)
	wanted := parameters.Get("label")
	if _, err := strconv.Atoi(parameters.Get("page")); err != nil {
		wanted = cmp.Or(wanted, parameters.Get("page"))
	}
	labels := d.pageLabels()
	for _, page := range slices.Sorted(maps.Keys(labels)) {
		if labels[page] == wanted {
			offset, found = d.Anchors[LabelAnchor(page, wanted)]
			return RuneStart(d.Text, offset), found
		}
	}
	offset, found = d.Anchors["page="+wanted] // a page that is printed with its own number
	return RuneStart(d.Text, offset), found
}
