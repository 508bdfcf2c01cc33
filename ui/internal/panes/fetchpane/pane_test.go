package fetchpane

import (
	"testing"

	"forage/ui/internal/panetest"
	"forage/ui/internal/panetest/hosted"
)

func TestEachTypedURLStaysOpenAndBackReturnsToTheOneBefore(t *testing.T) {
	host := hosted.New(t)
	site := panetest.Site(t, func(path string) string { return "The text of " + path })
	p := New(host.Engine, host.Pages)
	loop := host.Run(p, 120, 20)

	for _, path := range []string{"/one", "/two"} {
		loop.Type(site + path)
		loop.Press("enter")
		loop.See("The text of "+path, "direct ✓")
		loop.Press("i")
	}
	loop.Press("esc", "h")
	loop.See("› "+site+"/one", "The text of /one", "1/2 open")
	loop.Press("l")
	loop.See("The text of /two")
	loop.Press("esc", "j", "esc")
	loop.See("› "+site+"/two", "The text of /two")
	loop.Press("x", "x")
	if !p.Typing() {
		t.Error("with no page left, the box does not have the keys")
	}
}
