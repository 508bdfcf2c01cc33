package browser

import (
	"context"
	"encoding/json"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"forage/providers/wire"
)

// tab is one call's window. It shares no cookies, cache or connections with any other, and closes when ctx ends.
type tab struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	// session is nil until open has returned.
	session *chromedp.Target
	// frame is the main one.
	frame cdp.FrameID
}

func newTab(ctx context.Context) *tab {
	t := &tab{}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	return t
}

func (t *tab) close() { t.fail(nil) }

// open makes the window. With no proxy, it has no network. listen gets its events, and must not wait.
func (t *tab) open(p *process, proxy string, listen func(event any)) error {
	ownContext := chromedp.WithNewBrowserContext(func(params *target.CreateBrowserContextParams) {
		if proxy != "" {
			params.ProxyServer, params.ProxyBypassList = "http://"+proxy, bypassNothing
		}
	})
	window, closeWindow := chromedp.NewContext(p.ctx, ownContext, chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(func(event any) {
			switch event.(type) {
			case *inspector.EventTargetCrashed:
				t.fail(wire.Fail(wire.Refused, "The page crashed, or went over the browser's memory limit. Try another provider."))
			case *page.EventJavascriptDialogOpening:
				go send(t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
			default:
				listen(event)
			}
		}))
	stopWatching := context.AfterFunc(p.ctx, func() { t.fail(stopped()) })
	opened := make(chan error)
	// A window that is given up while it opens would never be closed.
	go func() {
		_, err := chromedp.Call(window, page.Enable, page.EnableParams{})
		select {
		case opened <- err:
			<-t.ctx.Done()
		case <-t.ctx.Done():
		}
		stopWatching()
		closeWindow()
	}()
	select {
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	case err := <-opened:
		if err != nil {
			return stopped()
		}
	}
	state := chromedp.FromContext(window)
	t.session, t.frame = state.Target, cdp.FrameID(state.Target.TargetID)
	// chromedp turns these on, and a page could flood the pipe through them.
	for _, domain := range []string{"CSS", "DOM", "Log"} {
		send(t, cdp.Command[cdp.Empty, cdp.Empty]{Method: domain + ".disable"}, cdp.Empty{})
	}
	_, err := cdp.Call(t.ctx, state.Browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: state.BrowserContextID,
	})
	return t.explain(err)
}

func stopped() error { return wire.Fail(wire.Transport, "The browser stopped. Try again.") }

// explain puts the reason that the tab ended, if it has, in place of an error.
func (t *tab) explain(err error) error {
	if err != nil && t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return err
}

func call[P, R any](t *tab, command cdp.Command[P, R], params P) (R, error) {
	result, err := cdp.Call(t.ctx, t.session, command, params)
	return result, t.explain(err)
}

// send is call for a command that fails only when what it is about has gone.
func send[P, R any](t *tab, command cdp.Command[P, R], params P) { _, _ = call(t, command, params) }

// must is call for a command that the tab cannot do without. After a failure, every call gives that.
func must[P, R any](t *tab, command cdp.Command[P, R], params P) {
	if _, err := call(t, command, params); err != nil {
		t.fail(err)
	}
}

// evaluate decodes the value of an expression. World zero is the page's own.
func (t *tab) evaluate(world runtime.ExecutionContextID, expression string, value any) error {
	reply, err := call(t, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: world, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return wire.Fail(wire.Unknown, "The browser could not read this page. Try another provider.")
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// evaluateApart is evaluate where the page's scripts can have replaced nothing.
func (t *tab) evaluateApart(expression string, value any) error {
	world, err := call(t, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.frame, WorldName: "forage"})
	if err != nil {
		return err
	}
	return t.evaluate(world.ExecutionContextID, expression, value)
}
