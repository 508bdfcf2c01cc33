package browser

import (
	"strings"
	"testing"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
	"forage/ui/internal/widgets"
)

func outcomesOf(statuses ...engine.Status) (outcomes engine.Outcomes[providers.Page]) {
	for _, status := range statuses {
		outcomes = append(outcomes, engine.Outcome[providers.Page]{Status: status})
	}
	return outcomes
}

func TestTheTitleBarGivesTheSectionBeforeTheTiming(t *testing.T) {
	const name, section = "a-page-with-a-long-name", "Shielding From Cancellation"
	texts := map[string]string{site + name: "## " + section + "\n\n" + paragraphs(50)}
	b, loop, _ := drive(t, &textLoader{texts: texts}, nil)
	loop.Run(b.Load(Destination{URL: site + name}))
	loop.See("Paragraph 1 ")
	loop.Press("f")
	loop.See("Paragraph 6 ")
	b.visit().outcomes = outcomesOf(engine.Status{Provider: "direct", Done: true})
	for width, timed := range map[int]bool{80: false, 160: true} {
		b.frame = widgets.Box{Width: width, Height: 12, Bare: true}
		bar, _, _ := strings.Cut(b.View(true), "\n")
		if !strings.Contains(bar, section) || strings.Contains(bar, "direct ✓") != timed {
			t.Errorf("at %d cells: %s", width, bar)
		}
	}
}

func TestACallForScriptsIsNoFailureUnlessTheBrowserFails(t *testing.T) {
	shell := engine.Status{Provider: "direct", Done: true, Err: &wire.Error{NeedsScripts: true}}
	for name, c := range map[string]struct {
		browser engine.Status
		shown   int
	}{
		"working": {engine.Status{Provider: "browser"}, 1},
		"read":    {engine.Status{Provider: "browser", Done: true}, 1},
		"failed":  {engine.Status{Provider: "browser", Done: true, Err: &wire.Error{}}, 2},
	} {
		v := visit{outcomes: outcomesOf(shell, c.browser)}
		if got := v.statuses(); len(got) != c.shown || got[len(got)-1].Provider != "browser" {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
