package meaning

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"forage/teatest/fake"
)

// The stand-ins for the model's files.
var (
	smallWeights = bytes.Repeat([]byte("0123456789"), 100)
	smallVocab   = []byte("a\nb\nc\n")
)

// installTrial installs two small files from a fake hub.
type installTrial struct {
	installation
	t      *testing.T
	server *fake.Hub
}

func newInstallTrial(t *testing.T) *installTrial {
	t.Parallel()
	hub := fake.StartHub(t)
	in := installation{
		dir: filepath.Join(t.TempDir(), "model"), hub: hub.URL, stall: time.Minute, report: func(Progress) {},
	}
	add := func(name string, content []byte) {
		hub.Serve(name, content)
		in.files = append(in.files,
			File{Name: name, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256(content))})
	}
	add("weights", smallWeights)
	add("vocab", smallVocab)
	return &installTrial{in, t, hub}
}

func (in *installTrial) put(name string, content []byte) {
	in.t.Helper()
	err := errors.Join(os.MkdirAll(in.dir, 0o700), os.WriteFile(filepath.Join(in.dir, name), content, 0o600))
	if err != nil {
		in.t.Fatal(err)
	}
}

// holds checks what is in the folder, apart from the lock.
func (in *installTrial) holds(want ...string) {
	in.t.Helper()
	entries, _ := os.ReadDir(in.dir)
	var names []string
	for _, entry := range entries {
		if entry.Name() != lockName {
			names = append(names, entry.Name())
		}
	}
	if !slices.Equal(names, want) {
		in.t.Errorf("the folder holds %q, want %q", names, want)
	}
}

func (in *installTrial) succeeds(wantRequests ...string) {
	in.t.Helper()
	if changed, err := in.run(in.t.Context()); err != nil || !changed {
		in.t.Fatalf("changed %v, %v", changed, err)
	}
	in.holds("vocab", "weights")
	if got, _ := os.ReadFile(filepath.Join(in.dir, "weights")); !bytes.Equal(got, smallWeights) {
		in.t.Errorf("the file is %q", got)
	}
	if got := in.server.Requests(); !slices.Equal(got, wantRequests) {
		in.t.Errorf("asked for %q, want %q", got, wantRequests)
	}
}

func (in *installTrial) fails(wants ...string) {
	in.t.Helper()
	_, err := in.run(in.t.Context())
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), fake.RawText) {
			in.t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func replyStatus(status int) fake.HubReply {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) { http.Error(w, fake.RawText, status) }
}

func TestInstallReportsProgressOverAllFiles(t *testing.T) {
	in := newInstallTrial(t)
	var done []int64
	in.report = func(p Progress) { done = append(done, p.Done) }
	in.succeeds("weights", "vocab")
	if !slices.IsSorted(done) || done[0] != 0 || done[len(done)-1] != sizeOf(in.files) {
		t.Errorf("progress went %v", done)
	}
}

func TestInstallWritesNothingToAFolderThatHasTheFiles(t *testing.T) {
	in := newInstallTrial(t)
	in.put("weights", smallWeights)
	in.put("vocab", smallVocab)
	changed, err := in.run(t.Context())
	if entries, _ := os.ReadDir(in.dir); changed || err != nil || len(entries) != 2 || len(in.server.Requests()) > 0 {
		t.Errorf("changed %v, %v, with %v after %q", changed, err, entries, in.server.Requests())
	}
}

func TestInstallReplacesOnlyADamagedFile(t *testing.T) {
	in := newInstallTrial(t)
	in.put("weights", make([]byte, len(smallWeights)))
	in.put("vocab", smallVocab)
	in.succeeds("weights")
}

func TestInstallGoesOnFromAPartialFile(t *testing.T) {
	ignoreRange := func(w http.ResponseWriter, _ *http.Request, content []byte) { _, _ = w.Write(content) }
	otherRange := func(w http.ResponseWriter, r *http.Request, content []byte) {
		r.Header.Set("Range", "bytes=7-")
		fake.SendWhole(w, r, content)
	}
	const rest = "weights bytes=300-"
	for name, test := range map[string]struct {
		partial []byte
		reply   fake.HubReply
		want    []string
	}{
		"a good start":        {smallWeights[:300], fake.SendWhole, []string{rest, "vocab"}},
		"all of it":           {smallWeights, fake.SendWhole, []string{"vocab"}},
		"a wrong start":       {make([]byte, 300), fake.SendWhole, []string{rest, "weights", "vocab"}},
		"too much":            {slices.Concat(smallWeights, smallVocab), fake.SendWhole, []string{"weights", "vocab"}},
		"the range ignored":   {make([]byte, 300), ignoreRange, []string{rest, "vocab"}},
		"the range refused":   {smallWeights[:300], replyStatus(416), []string{rest, "weights", "vocab"}},
		"another range given": {smallWeights[:300], otherRange, []string{rest, "weights", "vocab"}},
		"a passing outage":    {smallWeights[:300], replyStatus(503), []string{rest, rest, "vocab"}},
	} {
		t.Run(name, func(t *testing.T) {
			in := newInstallTrial(t)
			in.put("weights.partial", test.partial)
			in.server.Next(test.reply)
			in.succeeds(test.want...)
		})
	}
}

func TestInstallGoesOnAfterADroppedConnection(t *testing.T) {
	in := newInstallTrial(t)
	in.server.Next(func(w http.ResponseWriter, _ *http.Request, content []byte) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write(content[:400])
	})
	in.succeeds("weights", "weights bytes=400-", "vocab")
}

func TestAStoppedInstallLeavesOnlyAPartialFile(t *testing.T) {
	in := newInstallTrial(t)
	in.server.Next(fake.SendHalf(nil))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in.report = func(p Progress) {
		if p.Done == 500 {
			cancel()
		}
	}
	if _, err := in.run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	in.holds("weights.partial")
	in.succeeds("weights", "weights bytes=500-", "vocab")
}

func TestInstallNoticesAStall(t *testing.T) {
	in := newInstallTrial(t)
	in.server.Next(fake.SendHalf(nil))
	in.stall = 50 * time.Millisecond
	in.fails("sent nothing for 0.05 s", "Install again")
}

func TestInstallReadsNoFurtherThanThePinnedSize(t *testing.T) {
	in := newInstallTrial(t)
	in.server.Next(func(w http.ResponseWriter, r *http.Request, content []byte) {
		for r.Context().Err() == nil {
			_, _ = w.Write(content)
		}
	})
	in.succeeds("weights", "vocab")
}

func TestInstallKeepsNothingOfAWrongFile(t *testing.T) {
	for why, content := range map[string][]byte{
		"its checksum differs":       make([]byte, len(smallWeights)),
		"it has 20 bytes, not 1,000": []byte("Sign in to the Wi-Fi"),
	} {
		t.Run(why, func(t *testing.T) {
			in := newInstallTrial(t)
			in.server.Serve("weights", content)
			in.fails("is not the publisher's: "+why, "HF_ENDPOINT")
			in.holds()
		})
	}
}

func TestAFailedInstallSaysWhatToDo(t *testing.T) {
	in := newInstallTrial(t)
	in.server.Next(replyStatus(http.StatusForbidden))
	in.fails("refused to send weights (403)", "proxy")

	in.hub = fake.StartHub(t).URL
	in.fails("does not have weights", "HF_ENDPOINT")

	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	in.hub = gone.URL
	in.fails("Cannot connect", "copy the model's files from another machine into "+in.dir)

	in.put("file", nil)
	in.dir = filepath.Join(in.dir, "file", "model")
	in.fails("Cannot write "+in.dir, "FORAGE_MODEL_DIR")

	full := cannotWrite("here", &fs.PathError{Op: "write", Path: "here", Err: syscall.ENOSPC}).Error()
	if !strings.Contains(full, "The disk is full at here, and the model needs 91 MB") {
		t.Error(full)
	}
}

func TestASecondInstallWaitsForTheFirstAndRemoveRefuses(t *testing.T) {
	in := newInstallTrial(t)
	started, release := make(chan struct{}), make(chan struct{})
	in.server.Next(fake.SendHalf(release))
	first, start := in.installation, sync.OnceFunc(func() { close(started) })
	first.report = func(Progress) { start() }
	firstErr := make(chan error)
	go func() {
		_, err := first.run(t.Context())
		firstErr <- err
	}()
	<-started
	if _, err := In(in.dir).Remove(); err == nil || !strings.Contains(err.Error(), "Another forage is installing") {
		t.Errorf("Remove gave %v", err)
	}
	finish := sync.OnceFunc(func() { close(release) })
	in.report = func(p Progress) {
		if p.Waiting {
			finish()
		}
	}
	in.succeeds("weights", "vocab")
	if err := <-firstErr; err != nil {
		t.Error(err)
	}
}

func TestRemoveDeletesOnlyTheModelsFiles(t *testing.T) {
	in := newInstallTrial(t)
	folder := In(in.dir)
	if removed, err := folder.Remove(); removed || err != nil {
		t.Errorf("with no folder: %v, %v", removed, err)
	}
	for _, name := range []string{"model.safetensors.partial", "vocab.txt", lockName, "notes.txt", "other.partial"} {
		in.put(name, smallVocab)
	}
	if downloaded := folder.Downloaded(); downloaded != int64(len(smallVocab)) {
		t.Errorf("%d bytes are downloaded", downloaded)
	}
	if removed, err := folder.Remove(); !removed || err != nil {
		t.Errorf("got %v, %v", removed, err)
	}
	in.holds("notes.txt", "other.partial")
}
