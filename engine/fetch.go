package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// unwatchedOCRTime is for a call that nobody can cut short. Many hosts give up on a tool after a minute.
const unwatchedOCRTime = 45 * time.Second

// Origin says where a URL came from, which decides what it may lead to.
type Origin int

const (
	// Chosen is a URL that the caller gave, or a link that they followed. It is on the web or in the library.
	Chosen Origin = iota
	// Typed is one that a person typed, or opened from their own files. It may also be a file: URL, as FileURL gives.
	Typed
	// WebResult is a search's result that nobody picked, so even for a person it must be public.
	WebResult
	// LibraryResult is a result of the library's own search, which is read from there.
	LibraryResult
)

type FetchRequest struct {
	// URL may be as a person typed or pasted it.
	URL    string
	Origin Origin
	// Providers is a list of names, or Auto. Empty means Auto.
	Providers []string
	// Fresh skips the cache, ours and the services'.
	Fresh bool
	// Full asks for the whole page, with no selection of its main content. Such a copy is cached apart.
	Full bool
	// Find and Offset say which part the caller will show, for the timeline. With an Offset,
	// the caller gets the very copy that its session has been reading, so that the parts join.
	Find   string
	Offset int
	// Preview asks for the reports to hold a few pages of a long PDF while the rest are read: the
	// first ones, or those at the URL's #page.
	Preview bool
	// Password is what a person typed after a failure that was Locked. The page that it opens is not stored.
	Password string
}

// FetchReport is each provider's reading of a page so far.
type FetchReport struct {
	// URL is the one asked for, tidied, with its fragment.
	URL      string
	Fragment string
	// Fallback says that the providers were the Auto order, so that at most one answered.
	Fallback bool
	Outcomes Outcomes[providers.Page]
	// Preview is only ever set in a report that is observed, and the library never has it.
	Preview *providers.Preview
	// HostedReader, after a fallback order has failed, is one that could still be asked.
	HostedReader string
	// Warnings are about the setup, not about this page.
	Warnings []string
}

// Fetch reads a page. observe, if not nil, sees the report as it grows. One provider's
// success is enough; when all fail, the report comes with the error.
func (e *Engine) Fetch(
	ctx context.Context, caller Caller, request FetchRequest, observe func(FetchReport),
) (FetchReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return FetchReport{}, err
	}
	return e.newFetch(caller, setup, request).run(ctx, observe)
}

// pageFetch is one fetch. Its steps follow in the order that they run: resolve the address,
// plan, ask the cache, ask the providers, record.
type pageFetch struct {
	call
	engine  *Engine
	request FetchRequest
	report  FetchReport

	// url has no fragment but a route.
	url   *url.URL
	cache *pageCache
	share fetchShare
	// gone says that the site has removed a page which it once served. A hosted reader could give only its own old copy.
	gone atomic.Bool
	// locked says that the page needs a password, which a hosted reader does not have either.
	locked  atomic.Bool
	scripts scriptNeed
}

func (e *Engine) newFetch(caller Caller, setup Setup, request FetchRequest) *pageFetch {
	f := &pageFetch{call: call{setup: setup, library: e.libraryFor(caller, setup.Config)}, engine: e, request: request}
	if request.Origin == WebResult {
		f.library.policy = f.library.policy.FromPublicPage()
	}
	return f
}

func (f *pageFetch) run(ctx context.Context, observe func(FetchReport)) (FetchReport, error) {
	if id, isItem := library.ParseAddress(f.request.URL); isItem {
		return f.library.fetchItem(ctx, id, f.request)
	}
	if f.request.Origin == LibraryResult {
		return f.library.fetchStored(ctx, f.request)
	}
	if namesFile(f.request.URL) {
		return f.readFile(ctx, observe)
	}
	address, err := wire.ParseURL(f.request.URL)
	if err != nil {
		return FetchReport{}, Invalid(err)
	}
	f.plan, err = f.setup.plan(FetchMethod, f.request.Providers)
	if err != nil {
		return f.newReport(address), err
	}
	if f.request.Full {
		f.plan = f.plan.preferringFull()
	}
	return f.read(ctx, address, observe)
}

func (f *pageFetch) newReport(address *url.URL) FetchReport {
	warnings := slices.Concat(f.setup.Warnings, f.plan.warnings)
	return FetchReport{
		URL: providers.AsTyped(address), Fragment: address.Fragment, Fallback: f.plan.fallback, Warnings: warnings,
	}
}

// Place is the part of the fragment that names a place in the page, and not its route.
func (r FetchReport) Place() string {
	if r.Fragment != "/" && !providers.IsRoute(r.Fragment) {
		return r.Fragment
	}
	_, fragment, _ := strings.Cut(r.URL, "#")
	_, place, _ := strings.Cut(fragment, "#")
	place, _ = url.PathUnescape(place)
	return place
}

// read follows the plan for an address.
func (f *pageFetch) read(ctx context.Context, address *url.URL, observe func(FetchReport)) (_ FetchReport, err error) {
	f.report, f.url = f.newReport(address), withoutPlace(address)
	f.cache = newPageCache(ctx, f.call, f.url, f.request)
	publicOnly := f.library.who.Agent || f.request.Origin == WebResult
	f.share = f.engine.fetches.join(fmt.Sprint(publicOnly, f.setup.Config.AllowedHosts(), f.cache.key), f.library.policy)
	defer f.share.leave()

	f.report.Outcomes, err = f.ask(ctx, func(outcomes Outcomes[providers.Page]) {
		sofar := f.report
		sofar.Outcomes = outcomes
		if f.request.Preview {
			sofar.Preview = f.share.preview.Load()
		}
		if observe != nil {
			observe(sofar)
		}
	})
	return f.finish(err)
}

// ask asks the cache, and then the providers.
func (f *pageFetch) ask(ctx context.Context, observe func(Outcomes[providers.Page])) (Outcomes[providers.Page], error) {
	// In a fallback order the copy may be a later provider's, and the earlier ones must not be asked again.
	if f.plan.fallback {
		if item, found := f.cache.standIn(ctx, f.plan.services, true); found {
			return Outcomes[providers.Page]{f.cache.hit(ctx, item)}, nil
		}
	}
	schedule, withheld := f.plan.schedule(), f.withheld(ctx)
	f.locked.Store(f.request.Password != "")
	schedule.skip = func(i int, racing bool) bool {
		service := f.plan.services[i]
		return f.gone.Load() || f.locked.Load() && service.Hosted || f.scripts.skips(f.plan, service, racing) ||
			withheld(service)
	}
	outcomes, err := fanOut(ctx, schedule, f.askProvider, observe)
	if outcomes == nil {
		return nil, err
	}
	outcomes = f.scripts.settle(ctx, f.plan, outcomes, f.cache)
	return f.cache.withOlderCopies(ctx, f.plan, outcomes)
}

// askProvider gets one provider's page, from the cache or the network, and stores it.
func (f *pageFetch) askProvider(ctx context.Context, i int, step func(string)) Outcome[providers.Page] {
	service := f.plan.services[i]
	if !f.plan.fallback {
		if item, found := f.cache.standIn(ctx, []Service{service}, false); found {
			return f.cache.hit(ctx, item)
		}
	}
	outcome := withinLimits(ctx, f.call, service, func(access providers.Access) (providers.Page, error) {
		return f.download(ctx, service, access, step)
	})
	if outcome.Err != nil && outcome.Err.Kind == wire.NotFound {
		f.cache.markGone(ctx, service)
		if service.isDirect() && f.cache.wasReadDirectly() {
			f.gone.Store(true)
		}
	}
	if outcome.Err != nil && outcome.Err.Locked {
		f.locked.Store(true)
	}
	if service.isDirect() && f.plan.browserFollowsDirect() {
		outcome = f.scripts.note(outcome)
	}
	return f.cache.keepAnswer(ctx, service, outcome)
}

// download shares the provider's work with the calls that overlap this one.
func (f *pageFetch) download(
	ctx context.Context, service Service, access providers.Access, step func(string),
) (providers.Page, error) {
	target := providers.Target{
		URL: f.url, Fresh: f.request.Fresh, Full: f.request.Full, Policy: f.share.policy,
		Stored: f.cache.toRevalidate(ctx, service), Env: f.engine.env,
	}
	place, _ := PlaceIn(f.report.URL)
	target.FirstPage = place.Page
	if f.library.who.Agent || f.request.Origin == WebResult {
		target.OCRTime = unwatchedOCRTime
	}
	if f.request.Preview && !service.Hosted {
		target.Preview = func(preview providers.Preview) { f.share.preview.Store(&preview) }
	}
	if !service.Hosted {
		target.Password = f.request.Password
	}
	flight := fmt.Sprintln(service.Name, service.origin(), access.Key, f.request.Fresh, target.Password)
	return f.share.do(ctx, flight, step, func(ctx context.Context, step func(string)) (providers.Page, error) {
		target.Progress = step
		page, err := service.Fetch(ctx, access, target)
		f.engine.held.hold(f.url, page)
		page.Figures = nil
		// A file can be read again, but a pipe cannot.
		if page.ContentType == pdfType && f.url.Scheme != "" {
			page.Original = nil
		}
		return page, err
	})
}

// finish adds to the report what the caller should know.
func (f *pageFetch) finish(err error) (FetchReport, error) {
	report := f.report
	for i, outcome := range report.Outcomes {
		f.engine.audiences.note(outcome.Value)
		service, planned := f.plan.service(outcome.Provider)
		if f.request.Full && outcome.OK() && planned && !service.GivesFull {
			note := outcome.Provider + " makes its own choice of a page's content, so this may not be all of it."
			report.Outcomes[i].Notes = append(slices.Clone(outcome.Notes), note)
		}
	}
	if err != nil && f.plan.fallback && report.Outcomes != nil && f.url.Host != "" && !f.locked.Load() {
		reader, found := f.setup.untriedReader(report.Outcomes, f.share.policy.MayShare(f.url.Hostname()))
		if found && reader.Hosted {
			report.HostedReader, err = reader.Name, wire.AsError(err).WithAdvice(f.library.hostedOffer(reader.Name))
		}
	}
	report.Warnings = append(report.Warnings, f.library.warnings()...)
	return report, err
}

// withoutPlace is an address less a fragment that only names a place in its page.
func withoutPlace(address *url.URL) *url.URL {
	page := *address
	providers.DropPlace(&page)
	return &page
}
