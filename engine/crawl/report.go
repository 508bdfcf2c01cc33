package crawl

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"forage/engine/library"
)

// Report is what a run has done so far.
type Report struct {
	Collection library.Collection
	// IsUpdate says that the run changes nothing until its end, and Refused that it then looked like an outage.
	IsUpdate, Refused bool
	// Checked and Waiting count addresses, and Pages those of the checked that have a page.
	Checked, Waiting, Pages int
	// Added, Changed and Removed list pages by URL, once the run has ended.
	Added, Changed, Removed []string
	Failures                []Failure
	// Disallowed counts the addresses that robots.txt rules out, and Traps the endless series that were cut short.
	Disallowed, Traps int
	// Doubted counts the pages that kept their text, since the new one looked like a notice.
	Doubted      int
	LimitReached bool
	// Delay is the gap between requests that robots.txt asks for, and HeldFor what is left of a pause after a refusal.
	Delay, HeldFor time.Duration
	Took           time.Duration
}

// Failure is an address that could not be read.
type Failure struct {
	URL, Reason string
	// Kept says that the copy from an earlier run stays.
	Kept bool
}

func (f Failure) String() string {
	if f.Kept {
		return fmt.Sprintf("Not read: %s: %s The earlier copy stays.", f.URL, f.Reason)
	}
	return fmt.Sprintf("Not read: %s: %s", f.URL, f.Reason)
}

// Total is how many addresses the run will have checked, as far as it knows.
func (r Report) Total() int {
	room := max(r.Collection.Rules.MaxPages-r.Pages, 0)
	return r.Checked + min(r.Waiting, room)
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Progress is one line for a run that is under way.
func (r Report) Progress() string {
	parts := []string{
		count(r.Collection.Pages, "page"), humanize.Comma(int64(r.Total()-r.Checked)) + " to go",
		fmt.Sprint(len(r.Failures), " failed"),
	}
	switch rate := float64(r.Checked) / max(r.Took.Seconds(), 0.001); {
	case r.HeldFor > 0:
		parts = append(parts, fmt.Sprintf("the site asks to wait %.0f s", r.HeldFor.Seconds()+0.5))
	case r.Delay >= time.Second:
		parts = append(parts, fmt.Sprintf("one in %g s, as robots.txt asks", r.Delay.Seconds()))
	default:
		parts = append(parts, fmt.Sprintf("%.0f/s", rate))
	}
	return strings.Join(parts, " · ")
}

// Summary is one sentence for a run that has ended.
func (r Report) Summary() string {
	text := r.Collection.Name + " has " + r.Collection.Extent()
	if r.IsUpdate {
		text += fmt.Sprintf(": %d added, %d changed, %d removed", len(r.Added), len(r.Changed), len(r.Removed))
	}
	if len(r.Failures) > 0 {
		text += fmt.Sprintf("; %d failed", len(r.Failures))
	}
	return text + "."
}

// Standing is one sentence for a run that did not reach its end.
func (r Report) Standing() string {
	if r.IsUpdate {
		return r.Collection.Name + " is unchanged, with " + r.Collection.Extent() + "."
	}
	return r.Summary()
}

// Notes say what was left out, and why.
func (r Report) Notes() (notes []string) {
	if limit := r.Collection.Rules.MaxPages; r.LimitReached {
		notes = append(notes, fmt.Sprintf("It reached its limit of %s, and there are more. "+
			"Raise it with: forage library update %s --max-pages %d", count(limit, "page"), r.Collection.Name, 2*limit))
	}
	if r.Disallowed > 0 {
		notes = append(notes, fmt.Sprintf("robots.txt rules out %s.", count(r.Disallowed, "linked page")))
	}
	if r.Doubted > 0 {
		notes = append(notes,
			fmt.Sprintf("The earlier text of %s stays, since the new one looks like an error or a login. "+
				"If the change is real, take it with: forage library update %s --accept",
				count(r.Doubted, "page"), r.Collection.Name))
	}
	if r.Traps > 0 {
		notes = append(notes, "Links that seem to go on without end, as a calendar's do, were cut short. "+
			"Follow them with: forage library update "+r.Collection.Name+" --follow-all")
	}
	return notes
}
