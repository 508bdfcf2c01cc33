package adapter

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"time"

	"forage/providers/clean"
	"forage/providers/wire"
)

// The methods of a job, beside the adapter's own.
const (
	loadMethod = "load"
	// timeOutMethod says why the call under way is about to be abandoned.
	timeOutMethod = "timeOut"
)

// job is one JSON line to a worker.
type job struct {
	Method       string
	Name, Source string
	Key          string
	Arguments    []any
	Limits       limits
}

// outcome is one JSON line back.
type outcome struct {
	Value json.RawMessage
	Fault *fault
	// Unfinished says that a timer or a request was cut off: a promise that the module has kept might never settle.
	Unfinished bool
}

// worker is a child process that runs one copy of an adapter. It ends when its stdin does.
type worker struct {
	process  *os.Process
	stdin    io.WriteCloser
	outcomes chan outcome
	// exited is closed once state is set.
	exited chan struct{}
	state  *os.ProcessState
}

func startWorker() (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, faultf(wire.Unknown, "its process did not start (%v)", err)
	}
	command := &exec.Cmd{Path: self, Args: []string{workerName}}
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		return nil, faultf(wire.Unknown, "its process did not start (%v)", err)
	}
	w := &worker{process: command.Process, stdin: stdin, outcomes: make(chan outcome, 1), exited: make(chan struct{})}
	go func() {
		var reading sync.WaitGroup
		reading.Go(func() { copyToLog(stderr) })
		w.readOutcomes(stdout)
		reading.Wait()
		_ = command.Wait()
		w.state = command.ProcessState
		close(w.exited)
	}()
	return w, nil
}

func (w *worker) readOutcomes(stdout io.Reader) {
	decoder := json.NewDecoder(stdout)
	for {
		var next outcome
		if decoder.Decode(&next) != nil {
			return
		}
		w.outcomes <- next
	}
}

// copyToLog goes by whole lines, so that a key is never split before it is masked.
func copyToLog(stderr io.Reader) {
	reader := bufio.NewReader(stderr)
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return
		}
		slog.Debug("adapter", "output", wire.MaskCredentials(wire.Redact(clean.Line(line))))
	}
}

// run gives the worker a job, and decodes its value into result.
func (w *worker) run(ctx context.Context, j job, result any) (reusable bool, err error) {
	w.send(j)
	select {
	case done := <-w.outcomes:
		if done.Fault != nil {
			return false, done.Fault
		}
		return !done.Unfinished, json.Unmarshal(done.Value, result)
	case <-w.exited:
		if w.state.ExitCode() == exitOutOfMemory {
			return false, faultf(wire.Unknown, "it used over %d MiB of memory; look for data that grows or refers to itself",
				maxMemory>>20)
		}
		return false, faultf(wire.Unknown, "its process ended (%v)", w.state)
	case <-ctx.Done():
		if timedOut(ctx) {
			w.send(job{Method: timeOutMethod})
		}
		return false, stopped(ctx, stillWaiting(wire.Deadline))
	}
}

// send ignores a failure, which shows as the worker's exit.
func (w *worker) send(j job) { _ = json.NewEncoder(w.stdin).Encode(j) }

func (w *worker) hasExited() bool {
	select {
	case <-w.exited:
		return true
	default:
		return false
	}
}

// stop closes stdin, which fires the code's abort signal, and kills a process that does not then end.
func (w *worker) stop() {
	_ = w.stdin.Close()
	go func() {
		select {
		case <-w.exited:
		case <-time.After(5 * windDown):
			_ = w.process.Kill()
		}
	}()
}
