package docx

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"forage/providers/internal/archive"
)

// graphic is what a drawing was found to hold, apart from its text.
type graphic struct {
	description string
	// noun names what it shows that is not read.
	noun string
	// read says that it has a text box, a diagram or a chart that was read; decorative, that it says nothing.
	read, decorative bool
}

// readGraphic writes the text in a drawing or an embedded object, and describes or marks the rest.
func (in *inline) readGraphic(n *node, m marks) {
	var g graphic
	in.survey(n, m, &g)
	switch {
	case g.description != "":
		in.addAside(m, archive.Picture(g.description, in.account))
		if g.noun != "" && g.noun != "picture" {
			in.addGap(m, g.noun)
		}
	case g.decorative && (g.noun == "" || g.noun == "picture"):
	case g.noun != "":
		in.addGap(m, g.noun)
	case !g.read:
		in.addGap(m, "drawing")
	}
}

func (in *inline) survey(n *node, m marks, g *graphic) {
	addBox := func(markup string) {
		in.addBox(m, markup)
		g.read = true
	}
	switch n.name {
	case "txbxContent", "txBody":
		addBox(in.blocks(m, n.children...))
		return
	case "t":
		addBox(in.blocks(m, n))
	case "textpath": // WordArt, and so watermarks
		if text := n.attr("string"); text != "" {
			addBox(in.blocks(m, textNode(text)))
		}
	case "relIds":
		addBox(in.diagram(in.tree(in.members[n.attr("dm")]), m))
	case "chart":
		addBox(in.chart(in.tree(in.members[n.attr("id")]), m))
	case "OLEObject", "objectEmbed", "objectLink":
		program := n.attr("ProgID") + n.attr("progId")
		switch {
		case strings.HasPrefix(program, "Word.Document.12"):
			addBox(in.imported(n.attr("id"), m, "embedded object"))
			g.noun = ""
		case containsAny(program, "Equation", "Math"):
			g.noun = "formula"
		default:
			g.noun = "embedded object"
		}
	case "control":
		g.noun = "form control"
	case "blip", "imagedata":
		if n.attr("embed")+n.attr("link")+n.attr("id")+n.attr("src") != "" {
			g.noun = cmp.Or(g.noun, "picture")
		}
	case "decorative":
		g.decorative = n.on()
	case "line":
		g.decorative = true
	case "rect":
		g.decorative = g.decorative || n.attr("hr") != ""
	case "prstGeom":
		g.decorative = g.decorative || n.attr("prst") == "line"
	case "shapetype":
		return
	}
	g.description = cmp.Or(g.description, strings.TrimSpace(cmp.Or(n.attr("descr"), n.attr("alt"))))
	if n.name == "docPr" {
		g.description = cmp.Or(g.description, strings.TrimSpace(n.attr("title")))
	}
	for _, child := range n.children {
		in.survey(child, m, g)
	}
}

func textNode(text string) *node { return &node{name: "t", text: []byte(text)} }

// gapBlock is a paragraph that marks something as not read.
func (c *conversion) gapBlock(m marks, noun string) string {
	return c.budget.Spend("<p>" + html.EscapeString(c.gap(m, noun)) + "</p>")
}

// diagram writes SmartArt as the nested list that its author typed.
func (p *part) diagram(data *node, m marks) string {
	points, below, hasParent := map[string]*node{}, map[string][]*node{}, map[string]bool{}
	for point := range data.all("pt") {
		points[point.attr("modelId")] = point
	}
	for link := range data.all("cxn") {
		if kind := link.attr("type"); kind == "" || kind == "parOf" {
			below[link.attr("srcId")] = append(below[link.attr("srcId")], link)
			hasParent[link.attr("destId")] = true
		}
	}
	var (
		out   strings.Builder
		write func(id string, depth int)
	)
	write = func(id string, depth int) {
		const deepest = 9
		point := points[id]
		if point == nil || depth > deepest {
			return
		}
		delete(points, id)
		text := point.child("t").words()
		if text != "" {
			out.WriteString(p.budget.Spend("<li>") + p.line(m, text) + "<ul>")
		}
		slices.SortStableFunc(below[id], func(a, b *node) int { return index(a, "srcOrd") - index(b, "srcOrd") })
		for _, link := range below[id] {
			write(link.attr("destId"), depth+1)
		}
		if text != "" {
			out.WriteString("</ul></li>")
		}
	}
	// The roots come first, and then any point that none of them leads to.
	for _, wanted := range []bool{false, true} {
		for point := range data.all("pt") {
			if id := point.attr("modelId"); hasParent[id] == wanted {
				write(id, 0)
			}
		}
	}
	if out.Len() == 0 {
		return p.gapBlock(m, "diagram")
	}
	return "<ul>" + out.String() + "</ul>"
}

// line is the HTML of text that has no formatting.
func (p *part) line(m marks, text string) string {
	in := inline{part: p}
	in.add(marks{omission: m.omission}, in.inFonts(text, runFormat{}))
	return in.html(true)
}

func index(n *node, attribute string) int {
	number, _ := strconv.Atoi(n.attr(attribute))
	return number
}
