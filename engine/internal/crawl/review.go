package crawl

import (
	"context"
	"fmt"
	"slices"

	"forage/engine/library"
	"forage/engine/page"
	"forage/providers/clean"
	"forage/providers/wire"
)

// review is what an update would do to the pages that were kept, apart from changing them in the ordinary way.
type review struct {
	// pages counts those that were kept and that the rules still take.
	pages int
	// replaced lost their text to a far shorter one, to one that others now have too, or to a notice.
	// missing are gone, or can no longer be read.
	replaced, missing []loss
	// doubtful keep their text even if the update goes through.
	doubtful []loss
}

type loss struct {
	page library.CrawlURL
	// what says what became of it, as a sentence.
	what string
}

// outage says why the update looks like a site that is down or closed, or is empty for one that has changed.
func (r review) outage() string {
	// A few pages may well be cut down to a stub, and many more be removed.
	manyReplaced := max(min(r.pages, max(3, min(r.pages/8, 10))), 2)
	manyMissing := min(r.pages, max(3, r.pages/3+1))
	describe := func(losses []loss, what string) string {
		return fmt.Sprintf("%d of %s %s, such as %s: %s", len(losses), count(r.pages, "page"), what, losses[0].page.URL, losses[0].what)
	}
	switch {
	case len(r.replaced) >= manyReplaced:
		return describe(r.replaced, "turned short or alike")
	case len(r.missing) > 0 && len(r.missing) >= manyMissing:
		return describe(r.missing, "went missing or failed")
	}
	return ""
}

// review compares each kept page with what the run has for its address.
func (c *crawler) review(ctx context.Context) (review, error) {
	var r review
	var lookalikes lookalikes
	for _, old := range c.stored.Before {
		now := c.known[old.Key]
		if !old.Kept || now == nil || !c.wanted(now.url) {
			continue
		}
		r.pages++
		_, sameText := c.texts[old.Fingerprint]
		successor := c.successor(now)
		switch {
		case now.Problem != "" && old.Problem == "":
			r.missing = append(r.missing, loss{old, now.Problem})
		case sameText, now.Kept && now.Fingerprint == old.Fingerprint:
		case successor == nil && now.SameAs != "":
			unreadable := loss{old, "It now redirects to a page that cannot be read, such as a login."}
			r.missing, r.doubtful = append(r.missing, unreadable), append(r.doubtful, unreadable)
		case successor == nil:
			r.missing = append(r.missing, loss{old, "It is no longer there."})
		default:
			if err := c.compareTexts(ctx, &r, &lookalikes, old, successor.Key); err != nil {
				return r, err
			}
		}
	}
	return r, nil
}

// successor is the address whose page stands for this one's, after redirects and repeats, or nil.
func (c *crawler) successor(a *address) *address {
	for range maxRedirects {
		if a == nil || a.Kept {
			return a
		}
		a = c.known[a.SameAs]
	}
	return nil
}

func (c *crawler) compareTexts(ctx context.Context, r *review, lookalikes *lookalikes, old library.CrawlURL, successor string) error {
	before, err := c.Store.ItemContext(ctx, old.Item)
	if err != nil {
		return err
	}
	after, err := c.stored.Page(ctx, successor)
	if err != nil {
		return err
	}
	text := shinglesOf(after.Text)
	if shinglesOf(before.Text).mostlyIn(text) {
		return nil
	}
	isNotice := after.Page().ReadsAsNotice() && !before.Page().ReadsAsNotice()
	lost := loss{old, fmt.Sprintf("It now reads “%s”.", clean.Cut(clean.Line(page.WithoutLinks(after.Text)), 80))}
	if isNotice {
		r.missing, r.doubtful = append(r.missing, lost), append(r.doubtful, lost)
	}
	r.replaced = append(r.replaced, lookalikes.add(lost, text, isNotice || 2*len(after.Text) < len(before.Text))...)
	return nil
}

// lookalikes holds the new texts of the latest pages that lost their own. An outage strikes pages in a row.
type lookalikes []lookalike

type lookalike struct {
	loss
	text    shingles
	counted bool
}

// add gives the pages that now count as replaced: this one if it is plainly so or like another, and that other.
func (l *lookalikes) add(lost loss, text shingles, plainly bool) (replaced []loss) {
	const remembered = 8
	if at := slices.IndexFunc(*l, func(other lookalike) bool { return other.text.resembles(text) }); at >= 0 {
		if other := &(*l)[at]; !other.counted {
			other.counted, replaced = true, append(replaced, other.loss)
		}
		plainly = true
	}
	*l = append((*l)[max(len(*l)+1-remembered, 0):], lookalike{lost, text, plainly})
	if plainly {
		replaced = append(replaced, lost)
	}
	return replaced
}

// keepEarlier puts back pages as they were, and leaves out a notice that they led to.
func (c *crawler) keepEarlier(losses []loss) {
	for _, lost := range losses {
		a := c.known[lost.page.Key]
		if notice := c.successor(a); notice != nil && notice.Item == 0 {
			c.dismiss(notice, "")
		}
	}
	for _, lost := range losses {
		a := c.known[lost.page.Key]
		a.CrawlURL = lost.page
		c.fail(a, lost.what)
	}
}

// listChanges fills in the pages that differ between the current version and this run's.
func (c *crawler) listChanges(report *Report) {
	before := map[string]library.CrawlURL{}
	for _, old := range c.stored.Before {
		before[old.Key] = old
	}
	for _, a := range c.met {
		url := wire.MaskCredentials(a.URL)
		switch old := before[a.Key]; {
		case a.Kept && !old.Kept:
			report.Added = append(report.Added, url)
		case old.Kept && !a.Kept:
			report.Removed = append(report.Removed, url)
		case a.Kept && a.Fingerprint != old.Fingerprint:
			report.Changed = append(report.Changed, url)
		}
	}
}
