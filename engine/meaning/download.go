package meaning

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rogpeppe/go-internal/robustio"

	"forage/providers/wire"
)

var (
	// downloadBackoff is for a dropped connection or a busy hub. Each try goes on from the one before.
	downloadBackoff = wire.Backoff{Retries: 3, RateLimitRetries: 3, Base: time.Second / 4, MaxWait: 10 * time.Second}

	errStalled      = errors.New("the hub has stalled")
	errCannotResume = errors.New("what was downloaded before cannot be continued")
)

// download gets one of the model's files.
type download struct {
	file File
	// path is where it goes once it is whole.
	path   string
	hub    string
	stall  time.Duration
	report func(received int64)
}

func (d download) partial() string { return d.path + partialSuffix }

func (d download) run(ctx context.Context) error {
	err := d.complete(ctx)
	if errors.Is(err, errCannotResume) {
		_ = os.Remove(d.partial())
		err = d.complete(ctx)
	}
	if errors.Is(err, errCannotResume) {
		return d.wrongFile("it was not sent from where it was asked for")
	}
	if err != nil {
		return err
	}
	if err := robustio.Rename(d.partial(), d.path); err != nil {
		return cannotWrite(d.path, err)
	}
	return nil
}

// complete makes the partial file whole, and checks it.
func (d download) complete(ctx context.Context) error {
	resumed := sizeAt(d.partial()) > 0
	_, err := wire.Retry(ctx, downloadBackoff, func() (struct{}, error) { return struct{}{}, d.fetchRest(ctx) })
	switch {
	case err != nil:
		return err
	case d.file.isAt(d.partial()):
		return nil
	case resumed:
		return errCannotResume
	}
	_ = os.Remove(d.partial())
	return d.wrongFile("its checksum differs")
}

// fetchRest makes one request for what the partial file lacks.
func (d download) fetchRest(ctx context.Context) error {
	offset := sizeAt(d.partial())
	d.report(min(offset, d.file.Size))
	if offset >= d.file.Size {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(d.stall, func() { cancel(errStalled) })
	defer silence.Stop()

	err := d.request(ctx, offset, func(received int64) {
		silence.Reset(d.stall)
		d.report(received)
	})
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		return wire.Fail(wire.Timeout, "%s sent nothing for %g s. Install again to go on from where it stopped.",
			d.hub, d.stall.Seconds())
	}
	return err
}

func (d download) request(ctx context.Context, offset int64, received func(int64)) error {
	// A range of a compressed reply would not be a range of the file.
	header := http.Header{"Accept-Encoding": {"identity"}}
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	address := strings.Join([]string{d.hub, Repository, "resolve", Revision, d.file.Name}, "/")
	reply, err := wire.Exempt().Open(ctx, wire.Request{URL: address, Header: header, Redirects: wire.AnyOrigin})
	if failure, ok := errors.AsType[*wire.Error](err); ok && failure.Unreachable {
		return failure.WithAdvice("With no network, copy the model's files from another machine into " +
			filepath.Dir(d.path) + ".")
	}
	if err != nil {
		return err
	}
	defer reply.Close()
	start, err := d.startOf(reply, offset)
	if err != nil {
		return err
	}
	if reply.Length >= 0 && start+reply.Length != d.file.Size {
		return d.wrongFile(fmt.Sprintf("it has %s bytes, not %s", humanize.Comma(start+reply.Length),
			humanize.Comma(d.file.Size)))
	}
	return d.save(reply, start, received)
}

// startOf is where in the file the reply's body begins. A hub may ignore the offset that it was asked for.
func (d download) startOf(reply *wire.Response, offset int64) (int64, error) {
	status, wait := reply.Status, wire.RetryAfter(reply.Header)
	switch {
	case status == http.StatusOK:
		return 0, nil
	case status == http.StatusPartialContent &&
		strings.HasPrefix(reply.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset)):
		return offset, nil
	case status == http.StatusPartialContent, status == http.StatusRequestedRangeNotSatisfiable:
		return 0, errCannotResume
	case status == http.StatusNotFound:
		return 0, wire.Fail(wire.NotFound, "%s does not have %s of %s (404). Set HF_ENDPOINT to a hub that does.",
			d.hub, d.file.Name, Repository)
	case status == http.StatusTooManyRequests:
		return 0, wire.Fail(wire.RateLimit, "%s is limiting downloads (429). Try again later.", d.hub).Retryable(wait)
	case status >= http.StatusInternalServerError:
		return 0, wire.Fail(wire.Transport, "%s is failing (%d). Try again later.", d.hub, status).Retryable(wait)
	}
	return 0, wire.Fail(wire.Refused, "%s refused to send %s (%d). Check any proxy, or set HF_ENDPOINT to another hub.",
		d.hub, d.file.Name, status)
}

// save writes the body to the partial file from an offset, and reads no further than the file's size.
func (d download) save(body io.Reader, at int64, received func(int64)) error {
	out, err := os.OpenFile(d.partial(), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return cannotWrite(d.partial(), err)
	}
	defer out.Close()
	if err := out.Truncate(at); err != nil {
		return cannotWrite(d.partial(), err)
	}
	buffer := make([]byte, 256<<10)
	for at < d.file.Size {
		n, readErr := body.Read(buffer[:min(int64(len(buffer)), d.file.Size-at)])
		if _, err := out.WriteAt(buffer[:n], at); err != nil {
			return cannotWrite(d.partial(), err)
		}
		at += int64(n)
		received(at)
		switch {
		case at == d.file.Size:
		case errors.Is(readErr, io.EOF):
			return wire.Fail(wire.Transport, "%s sent only part of %s. Try again.", d.hub, d.file.Name).Retryable(0)
		case readErr != nil:
			return readErr
		}
	}
	if err := cmp.Or(out.Sync(), out.Close()); err != nil {
		return cannotWrite(d.partial(), err)
	}
	return nil
}

func (d download) wrongFile(why string) error {
	return wire.Fail(wire.Schema, "The %s from %s is not the publisher's: %s. "+
		"Check any proxy, or set HF_ENDPOINT to another hub.", d.file.Name, d.hub, why)
}

// isAt reports whether a path holds this very file.
func (f File) isAt(path string) bool {
	if sizeAt(path) != f.Size {
		return false
	}
	in, err := os.Open(path)
	if err != nil {
		return false
	}
	defer in.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, in)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == f.SHA256
}

// sizeAt is zero for a file that is not there.
func sizeAt(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func cannotWrite(path string, err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("The disk is full at %s, and the model needs %s. "+
			"Make room and install again, or set FORAGE_MODEL_DIR to a folder on another disk.",
			path, humanize.Bytes(uint64(Size())))
	}
	return fmt.Errorf("Cannot write %s (%w). Check its permissions and free space, "+
		"or set FORAGE_MODEL_DIR to another folder.", path, systemCause(err))
}

// systemCause is an error without the path that our own message names.
func systemCause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
