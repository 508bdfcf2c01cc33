package browser

import (
	"context"
	"net"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"forage/providers/wire"
)

// window is a blank page that shares no cookies, cache or connections with any other. It serves one call.
type window struct {
	// ctx ends, with the reason, when the window is closed, crashes or loses its browser.
	ctx   context.Context
	close context.CancelCauseFunc
	// port is where all of its requests go. It has no network until a proxy serves that.
	port net.Listener
	// opened is closed once session is set.
	opened  chan struct{}
	session *chromedp.Target
	listen  atomic.Pointer[func(event any)]
}

// takeWindow gives the window that was opened ahead, or else a new one.
func (p *process) takeWindow() (*window, error) {
	if w := p.spare.Swap(nil); w != nil && w.ctx.Err() == nil {
		return w, nil
	}
	return p.newWindow()
}

// openAhead spares the next call the wait for a window, which is a quarter of a small page's time.
func (p *process) openAhead() {
	if p.spare.Load() != nil {
		return
	}
	if w, err := p.newWindow(); err == nil && !p.spare.CompareAndSwap(nil, w) {
		w.close(nil)
	}
}

// newWindow does not wait for it to open.
func (p *process) newWindow() (*window, error) {
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w := &window{port: port, opened: make(chan struct{})}
	w.ctx, w.close = context.WithCancelCause(context.Background())
	go w.run(p)
	return w, nil
}

func (w *window) run(p *process) {
	defer w.port.Close()
	defer context.AfterFunc(p.ctx, func() { w.close(stopped()) })()
	ownContext := chromedp.WithNewBrowserContext(func(params *target.CreateBrowserContextParams) {
		params.ProxyServer, params.ProxyBypassList = "http://"+w.port.Addr().String(), bypassNothing
	})
	// It is not opened under w.ctx: a window that is given up while it opens would never be closed.
	ctx, closeWindow := chromedp.NewContext(p.ctx, ownContext, chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(w.receive))
	defer closeWindow()
	if err := w.prepare(ctx); err != nil {
		w.close(stopped())
		return
	}
	close(w.opened)
	<-w.ctx.Done()
}

func (w *window) prepare(ctx context.Context) error {
	if _, err := chromedp.Call(ctx, page.Enable, page.EnableParams{}); err != nil {
		return err
	}
	state := chromedp.FromContext(ctx)
	w.session = state.Target
	// chromedp turns these on, and a page could flood the pipe through them.
	for _, domain := range []string{"CSS", "DOM", "Log"} {
		_, _ = cdp.Call(w.ctx, w.session, cdp.Command[cdp.Empty, cdp.Empty]{Method: domain + ".disable"}, cdp.Empty{})
	}
	_, err := cdp.Call(w.ctx, state.Browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: state.BrowserContextID,
	})
	return err
}

func (w *window) receive(event any) {
	if _, crashed := event.(*inspector.EventTargetCrashed); crashed {
		w.close(wire.Fail(wire.Refused, "The page crashed, or went over the browser's memory limit. Try another provider."))
	} else if listen := w.listen.Load(); listen != nil {
		(*listen)(event)
	}
}

func stopped() error { return wire.Fail(wire.Transport, "The browser stopped. Try again.") }
