package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"forage/providers/wire"
)

const (
	// workerName is the program name under which the binary runs as a worker.
	workerName = "forage-adapter"

	// maxMemory leaves room for the last doubling of an array or a stack, within 512 MiB.
	maxMemory       = 320 << 20
	exitOutOfMemory = 3
)

// Taking over here, and not in main, makes a worker of any program that imports this package.
func init() {
	if len(os.Args) == 1 && os.Args[0] == workerName {
		serveJobs(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

func serveJobs(in io.Reader, out io.Writer) {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
	debug.SetMemoryLimit(maxMemory * 3 / 4)
	runtime.GOMAXPROCS(2) // one for the code, one to watch it

	ctx, cancel := context.WithCancelCause(context.Background())
	jobs := make(chan job)
	go func() {
		defer close(jobs)
		cancel(readJobs(in, jobs))
	}()
	m := newMachine()
	for j := range jobs {
		_ = json.NewEncoder(out).Encode(m.do(ctx, j))
	}
}

// readJobs returns why there are no more.
func readJobs(in io.Reader, jobs chan<- job) error {
	decoder := json.NewDecoder(in)
	for {
		var j job
		if decoder.Decode(&j) != nil {
			return context.Canceled
		}
		if j.Method == timeOutMethod {
			return context.DeadlineExceeded
		}
		jobs <- j
	}
}

func (m *machine) do(ctx context.Context, j job) (done outcome) {
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	go exitOverMemoryLimit(watching)

	var err error
	wire.Secret(j.Key)
	if j.Method == loadMethod {
		err = m.load(ctx, j.Limits, j.Name, j.Source, &done.Value)
	} else {
		err = m.call(ctx, j.Limits, &done.Value, j.Method, append([]any{j.Key}, j.Arguments...)...)
	}
	if err != nil && !errors.As(err, &done.Fault) {
		done.Fault = &fault{wire.Unknown, err.Error()}
	}
	done.Unfinished = m.unfinished
	return done
}

// exitOverMemoryLimit polls, since no limit of the system's is portable or suits Go's reserved address space.
func exitOverMemoryLimit(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for wire.Sleep(ctx, 2*time.Millisecond) == nil {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			os.Exit(exitOutOfMemory)
		}
	}
}
