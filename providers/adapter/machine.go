package adapter

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"forage/providers/internal/lazy"
	"forage/providers/wire"
)

const (
	maxCallDepth  = 2000
	maxOperations = 1000
	// windDown is how long stopped code gets to report its position, or to handle its abort signal.
	windDown = 200 * time.Millisecond
)

func stillWaiting(limit time.Duration) string {
	return fmt.Sprintf("it timed out after %g s, still waiting on a request, a timer or a promise that never settles",
		limit.Seconds())
}

// limits bound how long code may run without a pause, and how long it may go on after its first.
type limits struct{ Busy, Waiting time.Duration }

var (
	callLimits = limits{5 * time.Second, wire.Deadline}
	// Every other provider waits while an adapter loads, so loading gets little time.
	loadLimits = limits{2 * time.Second, 2 * time.Second}
)

var (
	//go:embed web.js
	webSource string
	//go:embed contract.js
	contractSource string
)

// prelude evaluates to a function of the host's natives, which returns the contract object.
var prelude = sync.OnceValue(func() *goja.Program {
	// An interrupt does not reach a regular expression that is backtracking.
	regexp2.DefaultMatchTimeout = wire.Deadline
	return goja.MustCompile("forage:host", "(function (host) {\n"+webSource+contractSource+"\nreturn contract })", true)
})

// machine is one JavaScript runtime with its event loop. It runs one call at a time, and must be
// thrown away after an error.
type machine struct {
	vm       *goja.Runtime
	contract *goja.Object
	// unfinished says that the last call left a timer or a request behind.
	unfinished bool

	// The rest belongs to the call under way.
	ctx context.Context
	// ready carries the callbacks of finished operations to the loop.
	ready      chan func() error
	operations map[int]operation
	lastID     int
	// blame is the kind of the latest request's failure, the likely reason for a throw that follows.
	blame wire.Kind
}

// operation is a timer or a request under way.
type operation struct {
	cancel context.CancelFunc
	// background operations are no reason to go on waiting.
	background bool
}

func newMachine() *machine {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	return &machine{vm: vm}
}

// load runs an adapter's module, and decodes its validated description into shape.
func (m *machine) load(ctx context.Context, limit limits, name, source string, shape any) error {
	setUp, err := m.vm.RunProgram(prelude())
	if err != nil {
		return err
	}
	contract, err := m.apply(setUp, m.natives())
	if err != nil {
		return err
	}
	m.contract = contract.ToObject(m.vm)
	module, err := m.vm.RunScript(name, source)
	if err != nil {
		return err
	}
	return m.call(ctx, limit, shape, "load", module)
}

func (m *machine) apply(function goja.Value, arguments ...any) (goja.Value, error) {
	values := make([]goja.Value, len(arguments))
	for i, argument := range arguments {
		values[i] = m.vm.ToValue(argument)
	}
	callable, _ := goja.AssertFunction(function)
	return callable(goja.Undefined(), values...)
}

// call runs a method of the contract object until its promise settles, and decodes the value.
func (m *machine) call(ctx context.Context, limit limits, result any, method string, arguments ...any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m.ctx, m.ready, m.operations, m.blame = ctx, make(chan func() error), map[int]operation{}, ""
	var promise *goja.Promise
	next := func() error {
		value, err := m.apply(m.contract.Get("run"), append([]any{method}, arguments...)...)
		if err == nil {
			promise = value.Export().(*goja.Promise)
		}
		return err
	}
	var expired <-chan time.Time
	for {
		if err := m.step(ctx, limit.Busy, next); err != nil {
			return err
		}
		m.unfinished = m.waiting()
		if promise.State() != goja.PromiseStatePending {
			return m.decode(promise.Result().String(), result)
		}
		if !m.unfinished {
			return faultf(wire.Timeout, "it waits on a promise that never settles")
		}
		if expired == nil {
			expired = time.After(limit.Waiting)
		}
		select {
		case next = <-m.ready:
		case <-expired:
			return &fault{wire.Timeout, stillWaiting(limit.Waiting)}
		case <-ctx.Done():
			m.abort(ctx)
			return stopped(ctx, stillWaiting(wire.Deadline))
		}
	}
}

func (m *machine) waiting() bool {
	for _, op := range m.operations {
		if !op.background {
			return true
		}
	}
	return false
}

// abort fires the call's signal, for the adapter's own cleaning up. The outcome no longer matters.
func (m *machine) abort(ctx context.Context) {
	grace, cancel := context.WithTimeout(context.Background(), windDown)
	defer cancel()
	_ = m.step(grace, windDown, func() error {
		_, err := m.apply(m.contract.Get("abort"), timedOut(ctx))
		return err
	})
}

// step runs code until it next waits. It runs in its own goroutine, so that it can be abandoned.
func (m *machine) step(ctx context.Context, limit time.Duration, code func() error) error {
	done, used := make(chan error, 1), cpuTime()
	go func() {
		defer func() {
			if reason := recover(); reason != nil {
				done <- faultf(wire.Unknown, "the JavaScript engine gave up: %v", reason)
			}
		}()
		done <- explain(code())
	}()
	// CPU time is what counts: wall time would blame the code for an overloaded or suspended machine.
	for left := limit; left > 0 && ctx.Err() == nil; left = limit - (cpuTime() - used) {
		select {
		case err := <-done:
			return err
		case <-time.After(max(left, limit/20)):
		case <-ctx.Done():
		}
	}
	m.vm.Interrupt(nil)
	where := ""
	select {
	case err := <-done:
		if err == nil && ctx.Err() != nil {
			return stopped(ctx, stillWaiting(wire.Deadline)) // the call's time ran out during a short step
		} else if err != nil {
			where = position(err.Error())
		}
	case <-time.After(windDown):
	}
	return stopped(ctx, fmt.Sprintf("it ran for %g s without a pause and was stopped; look for an endless loop%s",
		limit.Seconds(), where))
}

func stopped(ctx context.Context, cause string) error {
	if ctx.Err() != nil && !timedOut(ctx) {
		return context.Canceled
	}
	return &fault{wire.Timeout, cause}
}

func timedOut(ctx context.Context) bool {
	return ctx.Err() != nil && !errors.Is(context.Cause(ctx), context.Canceled)
}

// explain describes the errors that JavaScript cannot catch, or did not. An interrupt keeps its stack.
func explain(err error) error {
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return faultf(wire.Unknown, "its calls nest over %d deep; look for endless recursion%s", maxCallDepth,
			position(overflow.String()))
	}
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return errors.New(interrupt.String())
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		return faultf(wire.Unknown, "%s%s", thrown.Value(), position(thrown.String()))
	}
	return err
}

func (m *machine) decode(text string, result any) error {
	var outcome struct {
		Value        json.RawMessage
		Error, Stack string
		Invalid      bool
	}
	if err := json.Unmarshal([]byte(text), &outcome); err != nil {
		return faultf(wire.Schema, "its result cannot be read")
	}
	switch {
	case outcome.Invalid:
		return &fault{wire.Schema, outcome.Error}
	case outcome.Value == nil:
		// Cut here, so that a long message does not push out the position.
		return faultf(cmp.Or(m.blame, wire.Unknown), "%.240s%s", wire.Redact(outcome.Error), position(outcome.Stack))
	}
	return json.Unmarshal(outcome.Value, result)
}

var stackFrame = lazy.Regexp(`(?m)^\s+at (?:.*? \()?(.+?\.[cm]?[jt]s):(\d+):\d+`)

// position names the innermost line of the user's code in a stack trace.
func position(stack string) string {
	frame := stackFrame().FindStringSubmatch(stack)
	if frame == nil {
		return ""
	}
	return fmt.Sprintf(" (%s:%s)", path.Base(frame[1]), frame[2])
}
