package crawl

import (
	"context"
	"fmt"
	"slices"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/direct"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// review is what an update would do to the pages that were kept, apart from changing them in the ordinary way.
type review struct {
	// pages counts those that were kept and that the rules still take.
	pages int
	// replaced lost their text to a far shorter one, to one that others now have too, or to a notice.
	// missing are gone, or can no longer be read.
	replaced, missing []loss
	// doubtful keep their text even if the update goes through: what took its place is no page of its own.
	doubtful []loss
	// changed says that some page has new text, as one that linked to a removed page would.
	changed bool
	// latest holds the last few rewrites to compare with. An outage affects pages in a row.
	latest []rewrite
}

type loss struct {
	page library.CrawlURL
	// what says what became of it, as a sentence.
	what string
}

// outage says why the update looks like a site that is down or closed, or is empty for one that has changed.
func (r review) outage() string {
	// A few pages may well be cut down to a stub, and many more be removed.
	manyReplaced := min(r.pages, max(3, min(r.pages/8, 10)))
	manyMissing := min(r.pages, max(3, r.pages/3+1))
	if !r.changed {
		manyMissing = min(manyMissing, max(5, r.pages/5+1))
	}
	describe := func(losses []loss, what string) string {
		return fmt.Sprintf("%d of %s %s, such as %s: %s", len(losses), count(r.pages, "page"), what, losses[0].page.URL,
			losses[0].what)
	}
	switch {
	case len(r.replaced) > 0 && len(r.replaced) >= manyReplaced:
		return describe(r.replaced, "turned short or alike")
	case len(r.missing) > 0 && len(r.missing) >= manyMissing:
		return describe(r.missing, "went missing or failed")
	}
	return ""
}

// review compares each kept page with what the run has for its address.
func (c *crawler) review(ctx context.Context) (review, error) {
	r := review{changed: providers.IsFileURL(c.Collection.Root)} // no link leads to a folder's files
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
			if err := c.compareTexts(ctx, &r, old, successor.Key); err != nil {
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

func (c *crawler) compareTexts(ctx context.Context, r *review, old library.CrawlURL, successor string) error {
	before, err := c.Store.History.Item(ctx, old.Item)
	if err != nil {
		return err
	}
	after, err := c.stored.Page(ctx, successor)
	if err != nil {
		return err
	}
	change := rewrite{before: shinglesOf(before.Page()), after: shinglesOf(after.Page())}
	if change.before.notIn(change.after) == 0 {
		r.changed = true
		return nil
	}
	opening := clean.Line(markdown.Unmask(after.Page().Document().Masked()))
	change.loss = loss{old, fmt.Sprintf("It now reads “%s”.", clean.Cut(opening, 80))}
	change.lostMost = !change.before.mostlyIn(change.after)
	isNotice := change.lostMost && direct.ReadsAsNotice(after.Page()) && !direct.ReadsAsNotice(before.Page())
	if isNotice {
		r.missing = append(r.missing, change.loss)
	}
	if twin := slices.IndexFunc(r.latest, change.becameLike); twin >= 0 {
		r.doubt(&r.latest[twin])
		r.doubt(&change)
	}
	switch {
	case isNotice:
		r.doubt(&change)
	case change.lostMost && isFarShorter(len(after.Text), len(before.Text)):
		r.countReplaced(&change)
	case !change.replaced:
		r.changed = true
	}
	const remembered = 8
	r.latest = append(r.latest[max(len(r.latest)+1-remembered, 0):], change)
	return nil
}

// isFarShorter compares sizes in bytes. A page of a few lines may well halve in an ordinary edit.
func isFarShorter(after, before int) bool { return 2*after+300 < before }

func (r *review) countReplaced(change *rewrite) {
	if !change.replaced {
		change.replaced, r.replaced = true, append(r.replaced, change.loss)
	}
}

func (r *review) doubt(change *rewrite) {
	r.countReplaced(change)
	if !change.doubted {
		change.doubted, r.doubtful = true, append(r.doubtful, change.loss)
	}
}

// rewrite is a page that lost some of its text.
type rewrite struct {
	loss
	before, after shingles
	lostMost      bool
	// replaced and doubted say which lists of the review have it.
	replaced, doubted bool
}

// becameLike reports two pages that now say the same. Their layout may be most of their text,
// so it is enough that what told them apart is gone.
func (a rewrite) becameLike(b rewrite) bool {
	if a.lostMost && b.lostMost && a.after.resembles(b.after) {
		return true
	}
	apart := a.before.distance(b.before)
	return apart > 4*maxStrayShingles && 4*a.after.distance(b.after) < apart
}

// keepEarlier puts back pages as they were, and leaves out a notice that they led to.
func (c *crawler) keepEarlier(losses []loss) {
	c.report.Doubted = len(losses)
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
