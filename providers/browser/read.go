package browser

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

var (
	//go:embed watch.js
	watchScript string
	//go:embed snapshot.js
	snapshotScript string
)

// How long the text must stay the same before it is taken, by what the page is still doing.
const (
	quietWhenIdle        = 40 * time.Millisecond
	quietWhenListening   = 500 * time.Millisecond
	quietWithTimers      = 3 * time.Second
	quietWhileLoading    = 5 * time.Second
	quietWithPlaceholder = 8 * time.Second
)

const (
	pollInterval = 20 * time.Millisecond
	// A page that never settles is taken as it is after longestWait. One that does not answer fails after longestStall.
	longestWait, longestStall = 15 * time.Second, 10 * time.Second
	// A page that shows this many characters is likely to be whole, and a request that it keeps open to be a long poll.
	longPage = 5000
)

// visit is the reading of one page.
type visit struct {
	*tab
	traffic *traffic
	access  providers.Access
	target  providers.Target
}

func read(ctx context.Context, p *process, access providers.Access, target providers.Target) (direct.SitePage, error) {
	tab, err := openTab(ctx, p)
	if err != nil {
		return direct.SitePage{}, err
	}
	defer tab.close()
	proxy := newProxy(tab.ctx, tab.window.port, newGate(target.Policy, target.URL.Hostname()), tab.fail)
	v := visit{tab, &traffic{tab: tab, proxy: proxy, loading: map[network.RequestID]*transfer{}}, access, target}
	tab.listen(v.traffic.listen)
	if err := v.navigate(); err != nil {
		return direct.SitePage{}, err
	}
	return v.settle(ctx)
}

func (v visit) navigate() error {
	version, _ := call(v.tab, cdpbrowser.GetVersion, cdp.Empty{})
	must(v.tab, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: version.UserAgent + " " + wire.UserAgent(v.access.Contact), AcceptLanguage: v.access.AcceptLanguage(),
	})
	must(v.tab, fetch.Enable, fetch.EnableParams{Patterns: held(), HandleAuthRequests: new(true)})
	// A service worker could otherwise answer for a page, which would then not be held.
	must(v.tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	must(v.tab, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: v.target.Fresh})
	must(v.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchScript})
	result, err := call(v.tab, page.Navigate, page.NavigateParams{URL: providers.AsTyped(v.target.URL)})
	switch {
	case err != nil:
		return err
	case result.IsDownload:
		return notAPage(v.target.URL.String())
	case result.ErrorText != "":
		// The events say why, and may be a moment behind.
		_ = wire.Sleep(v.ctx, quietWhenListening)
		return v.explain(v.traffic.loadFailure(v.target.URL.Hostname(), result.ErrorText))
	}
	return nil
}

// settle waits until the text has stopped changing, and reads it. If that is a placeholder, it waits on.
func (v visit) settle(ctx context.Context) (answer direct.SitePage, err error) {
	started := time.Now()
	changed, idleSince, size, sizeRead := started, started, -1, -1
	for {
		now, patience, pollErr := v.poll()
		if pollErr != nil {
			return direct.SitePage{}, pollErr
		}
		if now != size || patience == longestWait {
			size, changed, idleSince = now, time.Now(), time.Now()
		}
		if patience >= quietWithTimers {
			idleSince = time.Now()
		}
		overdue := time.Since(started) > longestWait
		settled := time.Since(changed) >= patience && (patience >= quietWithTimers || time.Since(idleSince) >= patience)
		if overdue || settled && size != sizeRead {
			answer, err = v.take(ctx)
			sizeRead = size
		}
		unfinished := answer.Partial || err != nil && wire.AsError(err).NeedsScripts
		if overdue || size == sizeRead && (!unfinished || time.Since(changed) >= quietWithPlaceholder) {
			return v.withGaps(answer, err, overdue && !settled)
		}
		if err := wire.Sleep(v.ctx, pollInterval); err != nil {
			return direct.SitePage{}, v.explain(err)
		}
	}
}

// withGaps adds to a reading, or to its failure, why the page may lack something.
func (v visit) withGaps(answer direct.SitePage, err error, changing bool) (direct.SitePage, error) {
	var gaps []string
	state := v.traffic.state()
	if state.refusal != "" {
		gaps = append(gaps, "A script or data that the page asked for was refused. "+state.refusal)
	}
	if state.awaitedHost != "" {
		gaps = append(gaps, fmt.Sprintf("The page was still waiting for %s when it was read.", state.awaitedHost))
	}
	switch {
	case err == nil && changing && state.awaitedHost == "":
		gaps = append(gaps, "The page was still changing when it was read.")
	case err != nil && len(gaps) > 0 && wire.AsError(err).Kind == wire.Unknown:
		return answer, wire.Fail(wire.Unknown, "The page showed no content. %s", strings.Join(gaps, " "))
	}
	answer.Notes = append(answer.Notes, gaps...)
	return answer, err
}

// poll gives the size of the page's text, and how long it must stay so.
func (v visit) poll() (size int, patience time.Duration, err error) {
	defer v.limitStall()()
	var state [5]int
	// It also fails while one page gives way to the next.
	err = v.evaluate(0, "(s => [s[0] | 0, s[1] | 0, s[2] | 0, s[3] | 0, s[4] | 0])(__forageState())", &state)
	size, parsing, timers, workers, shown := state[0], state[1] != 0, state[2] != 0, state[3] != 0, state[4]
	switch requests := v.traffic.state(); {
	case v.ctx.Err() != nil:
		return 0, 0, context.Cause(v.ctx)
	case err != nil, parsing, requests.awaitsOwnSite && shown < longPage:
		return size, longestWait, nil
	case requests.loading:
		return size, quietWhileLoading, nil
	case timers:
		return size, quietWithTimers, nil
	case workers, requests.usesSocket:
		return size, quietWhenListening, nil
	}
	return size, quietWhenIdle, nil
}

func (v visit) limitStall() (stop func() bool) {
	return time.AfterFunc(longestStall, func() {
		v.fail(wire.Fail(wire.Refused, "The page's scripts kept it busy for over %g s. Try another provider.",
			longestStall.Seconds()))
	}).Stop
}

// take extracts the page as it is now.
func (v visit) take(ctx context.Context) (direct.SitePage, error) {
	var snapshot struct {
		URL, Markup string
		TooLarge    bool
	}
	stop := v.limitStall()
	err := v.evaluateApart(fmt.Sprintf("%s\nsnapshot(%d)", snapshotScript, wire.MaxBody), &snapshot)
	stop()
	if err != nil {
		return direct.SitePage{}, err
	}
	if snapshot.TooLarge {
		return direct.SitePage{}, wire.Fail(wire.Refused, "The page grew past the %d MiB limit. Try another provider.",
			wire.MaxBody>>20)
	}
	reply := v.traffic.reply()
	address, err := url.Parse(snapshot.URL)
	if err != nil || reply.URL == nil || address.Scheme != reply.URL.Scheme {
		return direct.SitePage{}, wire.Fail(wire.Refused, "The page led to an address that is not on the web.")
	}
	providers.DropPlace(address)
	reply.URL, reply.Body = address, []byte(snapshot.Markup)
	return direct.ReadRendered(ctx, v.access, v.target, &reply)
}
