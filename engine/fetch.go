package engine

import (
	"context"
	"fmt"
	neturl "net/url"
	"slices"
	"strconv"
	"sync/atomic"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// FetchRequest asks for one page.
type FetchRequest struct {
	// URL may be as a person typed or pasted it.
	URL string
	// AllowFile lets a person's URL be a file: one, as FileURL gives. Never set it for a link of a web page.
	AllowFile bool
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

	// unchosen says that the URL is a search's result which nobody picked, so even for a person it must be public.
	unchosen bool
	// stored points to the URLs that the library itself found, and so is to read.
	stored *[]string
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
func (e *Engine) Fetch(ctx context.Context, caller Caller, request FetchRequest, observe func(FetchReport)) (FetchReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return FetchReport{}, err
	}
	return e.fetch(ctx, caller, setup, request, observe)
}

func (e *Engine) fetch(ctx context.Context, caller Caller, setup Setup, request FetchRequest, observe func(FetchReport)) (FetchReport, error) {
	scoped := e.libraryFor(caller, setup.Config)
	if request.unchosen {
		scoped.policy = scoped.policy.FromPublicPage()
	}
	if id, ok := library.ParseAddress(request.URL); ok {
		return scoped.fetch(ctx, id, request)
	}
	if request.stored != nil && slices.Contains(*request.stored, request.URL) {
		return scoped.fetchStored(ctx, request)
	}
	if namesFile(request.URL) {
		return e.fetchFile(ctx, setup, scoped, request, observe)
	}
	url, err := wire.ParseURL(request.URL)
	if err != nil {
		return FetchReport{}, Invalid(err)
	}
	plan, err := setup.plan(FetchMethod, request.Providers)
	if err != nil {
		return newFetchReport(setup, plan, url), err
	}
	return e.fetchPlanned(ctx, setup, scoped, plan, url, request, observe)
}

func newFetchReport(setup Setup, plan plan, url *neturl.URL) FetchReport {
	return FetchReport{URL: url.String(), Fragment: url.Fragment, Fallback: plan.fallback, Warnings: slices.Concat(setup.Warnings, plan.warnings)}
}

func (e *Engine) fetchPlanned(ctx context.Context, setup Setup, scoped scopedLibrary, plan plan, url *neturl.URL, request FetchRequest, observe func(FetchReport)) (_ FetchReport, err error) {
	report, firstPage := newFetchReport(setup, plan, url), pageInFragment(url.Fragment)
	if !providers.IsRoute(url.Fragment) {
		url.Fragment, url.RawFragment = "", ""
	}

	if request.Full {
		plan = plan.preferringFull()
	}
	pages := newPageCache(scoped, setup, url, request)
	share := e.fetches.join(fmt.Sprint(scoped.who.Agent || request.unchosen, setup.Config.AllowedHosts(), pages.key), scoped.policy)
	defer share.leave()
	var gone atomic.Bool // a hosted reader could then give only its own old copy
	withheld := e.withheldFrom(ctx, plan, scoped, share.policy, url)
	plan.skip = func(service Service) bool { return gone.Load() || withheld(service) }

	call := call[providers.Page]{
		cache: pages.cache, standIn: pages.standIn, older: pages.olderCopy,
		ask: func(ctx context.Context, service Service, access providers.Access, step func(string)) (providers.Page, error) {
			target := providers.Target{URL: url, Fresh: request.Fresh, Full: request.Full, Policy: share.policy, Stored: pages.toRevalidate(ctx, service)}
			if request.Preview && !service.Hosted {
				target.FirstPage, target.Preview = firstPage, func(preview providers.Preview) { share.preview.Store(&preview) }
			}
			flight := fmt.Sprintln(service.Name, service.origin(), access.Key, request.Fresh)
			page, err := share.do(ctx, flight, step, func(ctx context.Context, step func(string)) (providers.Page, error) {
				target.Progress = step
				return service.Fetch(ctx, access, target)
			})
			if err != nil && wire.AsError(err).Kind == wire.NotFound {
				pages.markGone(ctx, service)
				if service.isDirect() && pages.wasReadDirectly(ctx) {
					gone.Store(true)
				}
			}
			return page, err
		},
	}
	report.Outcomes, err = call.run(ctx, setup, plan, func(outcomes Outcomes[providers.Page]) {
		if report.Outcomes = outcomes; observe != nil {
			sofar := report
			if request.Preview {
				sofar.Preview = share.preview.Load()
			}
			observe(sofar)
		}
	})
	if request.Full {
		noteSelected(report.Outcomes, plan)
	}
	e.notePrivateHosts(report.Outcomes)
	if err != nil && plan.fallback && report.Outcomes != nil && url.Host != "" {
		if reader, found := setup.untriedReader(report.Outcomes, share.policy.MayShare(url.Hostname())); found && reader.Hosted {
			report.HostedReader, err = reader.Name, wire.AsError(err).WithAdvice(scoped.hostedOffer(reader.Name))
		}
	}
	report.Warnings = append(report.Warnings, scoped.warnings()...)
	return report, err
}

func (e *Engine) notePrivateHosts(outcomes Outcomes[providers.Page]) {
	for _, outcome := range outcomes {
		if page := outcome.Value; page.Private == wire.SignedIn {
			e.privateHosts.Store(providers.URLKey(page.URL), page.Private) // the rest of its host is public
		} else if page.Private != "" {
			e.privateHosts.Store(hostOf(page.URL), page.Private)
		}
	}
}

// pageInFragment is the N of a viewer's "page=N&zoom=80", or 0.
func pageInFragment(fragment string) int {
	parameters, _ := neturl.ParseQuery(fragment)
	number, _ := strconv.Atoi(parameters.Get("page"))
	return number
}
