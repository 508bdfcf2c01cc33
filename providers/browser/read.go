package browser

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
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
	quietWithTimers      = 2 * time.Second
	quietWhileLoading    = 5 * time.Second
	quietWithPlaceholder = 8 * time.Second
)

const (
	pollInterval = 20 * time.Millisecond
	// A page that never settles is taken as it is after longestWait. One that does not answer fails after longestStall.
	longestWait, longestStall = 15 * time.Second, 10 * time.Second
)

// visit is the reading of one page.
type visit struct {
	*tab
	traffic *traffic
	access  providers.Access
	target  providers.Target
}

func read(ctx context.Context, p *process, access providers.Access, target providers.Target) (direct.SitePage, error) {
	tab := newTab(ctx)
	defer tab.close()
	proxy, err := newProxy(tab.ctx, newGate(target.Policy, target.URL.Hostname()), tab.fail)
	if err != nil {
		return direct.SitePage{}, err
	}
	v := visit{tab, &traffic{tab: tab, proxy: proxy, loading: map[network.RequestID]*transfer{}}, access, target}
	if err := tab.open(p, proxy.address, v.traffic.listen); err != nil {
		return direct.SitePage{}, err
	}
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
	result, err := call(v.tab, page.Navigate, page.NavigateParams{URL: v.target.URL.String()})
	switch {
	case err != nil:
		return err
	case result.IsDownload:
		return notAPage()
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
		if now != size {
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
		if overdue && err == nil && !settled {
			answer.Notes = append(answer.Notes, "The page was still changing when it was read.")
		}
		if overdue || size == sizeRead && (!unfinished || time.Since(changed) >= quietWithPlaceholder) {
			return answer, err
		}
		if err := wire.Sleep(v.ctx, pollInterval); err != nil {
			return direct.SitePage{}, v.explain(err)
		}
	}
}

// poll gives the size of the page's text, and how long it must stay so.
func (v visit) poll() (size int, patience time.Duration, err error) {
	defer v.limitStall()()
	var state [4]int
	// It also fails while one page gives way to the next.
	err = v.evaluate(0, "(s => [s[0] | 0, s[1] | 0, s[2] | 0, s[3] | 0])(__forageState())", &state)
	size, parsing, timers, workers := state[0], state[1] != 0, state[2] != 0, state[3] != 0
	switch loading, usesSocket := v.traffic.state(); {
	case v.ctx.Err() != nil:
		return 0, 0, context.Cause(v.ctx)
	case err != nil, parsing:
		return size, longestWait, nil
	case loading:
		return size, quietWhileLoading, nil
	case timers:
		return size, quietWithTimers, nil
	case workers, usesSocket:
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
	if !providers.IsRoute(address.Fragment) {
		address.Fragment, address.RawFragment = "", ""
	}
	reply.URL, reply.Body = address, []byte(snapshot.Markup)
	return direct.ReadRendered(ctx, v.access, v.target, &reply)
}
