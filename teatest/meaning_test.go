package teatest

import (
	"testing"

	"forage/engine/meaning/meaningtest"
)

func TestAReplySaysHowItWasFound(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv(allowLoopback, "FORAGE_MODEL_DIR="+meaningtest.Dir(t))
	url := w.web.Site.Serve("/inn", "text/markdown", "# The inn\n\n## Animals\n\nDogs and cats are welcome in the rooms."+
		"\n\n## Meals\n\nBreakfast is served from seven. Set `meal_time` to change that.")
	other := w.web.Site.Serve("/shop", "text/markdown", "# The shop\n\nIt sells stamps and maps.")
	r := w.resident()
	for _, c := range []struct {
		find, says, match string
		weak              bool
	}{
		{"breakfast served", "Matched by its words.\n\n**Match 1: The inn > Meals", "words", false},
		{"Is a pet allowed to stay with me?", "Closest by meaning, not by words", "meaning", false},
		{"How do I renew my passport?", "probably not on this page", "meaning", true},
		{"meal_times_limit", "Not on this page: `meal_times_limit`. Nearest names: `meal_time`.", "words", true},
	} {
		result := r.call("fetch", object{"url": url, "providers": "direct", "find": c.find})
		contains(t, result.unfenced(), c.says)
		excludes(t, result.text(), "Outline")
		if result.detail("match") != c.match || result.detail("weak") != c.weak {
			t.Errorf("%q gave %v", c.find, result.Details)
		}
	}
	const question = "Is a pet allowed to stay with me?"
	both := r.call("fetch", object{"urls": []string{other, url}, "providers": "direct", "find": question})
	if both.detail("weak") != false || both.detail("pages", 0, "weak") != true {
		t.Errorf("got %v", both.Details)
	}
	contains(t, w.succeed("fetch", url, "--find", question), "Closest by meaning", "**Match 1: Animals")
}
