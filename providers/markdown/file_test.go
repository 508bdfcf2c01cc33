package markdown

import (
	"slices"
	"strings"
	"testing"
)

const poolSource = "import os\n\nclass Pool:\n    def wait(self):\n        pass\n\n    size = 3\n\n" +
	"def wait():\n    pass\n\nrun()"

// opened is the text that a fragment opens.
func opened(d *Document, fragment string) string {
	if lines, found := d.LineRange(fragment); found {
		return lines.Of(d.Text)
	}
	offset, found := d.Resolve(fragment)
	if !found {
		return "not found"
	}
	return d.Text[offset:d.SectionEnd(offset)]
}

func TestSourceFileContents(t *testing.T) {
	d := Parse(Fence(poolSource, "python"))
	for text, want := range map[string]Location{
		"import":       {Fragment: "L1"},
		"        pass": {Path: []string{"Pool", "wait"}, Fragment: "L4-L5"},
		"size":         {Path: []string{"Pool"}, Fragment: "L3-L7"},
		"run()":        {Fragment: "L12"},
	} {
		got := d.Contents().Locate(strings.Index(d.Text, text))
		if !slices.Equal(got.Path, want.Path) || got.Fragment != want.Fragment {
			t.Errorf("%q is at %+v, want %+v", text, got, want)
		}
	}
	for fragment, want := range map[string]string{
		"L4-L5":     "    def wait(self):\n        pass\n",
		"Pool.wait": "    def wait(self):\n        pass\n",
		"wait":      "def wait():\n    pass\n",
		"L12-L99":   "run()\n",
		"L13":       "not found",
	} {
		if got := opened(d, fragment); got != want {
			t.Errorf("#%s opens %q, want %q", fragment, got, want)
		}
	}
	if got := d.Contents().NearestFragments("L13-L20", 5); !slices.Equal(got, []string{"L1-L12"}) {
		t.Errorf("nearest to lines past the end: %q", got)
	}
}

func TestCodeInProseIsNoFile(t *testing.T) {
	d := Parse(Fence(poolSource, "python") + "\n\nThat is all.")
	if d.File() != nil || len(d.Contents().Entries) > 0 || d.Line(20) != 0 {
		t.Errorf("entries %+v, line %d", d.Contents().Entries, d.Line(20))
	}
	if got := opened(d, "L2-L2"); got != "import os\n" {
		t.Errorf("its lines are those shown, but L2 is %q", got)
	}
}

func TestValuesOpenByPointer(t *testing.T) {
	d := Parse(`{"id":1,"paths":{"/a/{b}":{"get":[true,{"c":2}]}}}`)
	if got := opened(d, d.Contents().Entries[1].Fragment); got != `"paths":{"/a/{b}":{"get":[true,{"c":2}]}}` {
		t.Errorf("a value that shares its line opens as %q", got)
	}
	if got := opened(d, "/paths/~1a~1%7Bb%7D/get/1"); got != `{"c":2}` {
		t.Errorf("got %q", got)
	}
}
