package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"forage/providers/wire"
)

// tab is one call's use of a window, which closes when ctx ends.
type tab struct {
	ctx    context.Context
	fail   context.CancelCauseFunc
	window *window
	// frame is the main one.
	frame cdp.FrameID
}

func openTab(ctx context.Context, p *process) (*tab, error) {
	w, err := p.takeWindow()
	if err != nil {
		return nil, err
	}
	t := &tab{window: w}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	context.AfterFunc(w.ctx, func() { t.fail(context.Cause(w.ctx)) })
	context.AfterFunc(t.ctx, func() { w.close(nil) })
	select {
	case <-t.ctx.Done():
		return nil, context.Cause(t.ctx)
	case <-w.opened:
		t.frame = cdp.FrameID(w.session.TargetID)
		return t, nil
	}
}

func (t *tab) close() { t.fail(nil) }

// listen hands the page's events to receive, which must not wait. Dialogs are dismissed.
func (t *tab) listen(receive func(event any)) {
	t.window.listen.Store(new(func(event any) {
		if _, ok := event.(*page.EventJavascriptDialogOpening); ok {
			go send(t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}
		receive(event)
	}))
}

// explain puts the reason that the tab ended, if it has, in place of an error.
func (t *tab) explain(err error) error {
	if err != nil && t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return err
}

func call[P, R any](t *tab, command cdp.Command[P, R], params P) (R, error) {
	result, err := cdp.Call(t.ctx, t.window.session, command, params)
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
