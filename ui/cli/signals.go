package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// exitGrace lets a clean exit finish, since timeout(1) and closing terminals send one signal twice.
const exitGrace = time.Second

// cancelOnSignal returns a context that the first signal cancels, so that work can end and be saved.
// A second signal ends the process, since the first cannot interrupt a blocked write.
func cancelOnSignal() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// With a listener, a closed pipe is a write error rather than a fatal signal, and the library is still saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel()
		if _, received := <-signals; received {
			time.Sleep(exitGrace)
			os.Exit(exitInterrupted)
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
	}
}

// What a write to a closed pipe fails with on Windows, where it is never EPIPE.
const (
	windowsBrokenPipe       = syscall.Errno(109)
	windowsNoData           = syscall.Errno(232)
	windowsPipeNotConnected = syscall.Errno(233)
)

// isClosedPipe reports whether the reader of our output has left, as head does.
func isClosedPipe(err error, goos string) bool {
	if goos == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData) || errors.Is(err, windowsPipeNotConnected)
	}
	return errors.Is(err, syscall.EPIPE)
}
