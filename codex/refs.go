package codex

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"forage/settings"
	"forage/settings/atomicfile"
)

const (
	maxRefs     = 500
	refLifetime = 14 * 24 * time.Hour
)

// refs is what one session has opened. The backend keeps refs under a request id, so the two go together.
type refs struct {
	ID string `json:"id"`
	// Windows is oldest first.
	Windows []windowRef `json:"windows"`
}

type windowRef struct {
	Ref string `json:"ref"`
	// URLs has the page's own address first, then any other that led to it.
	URLs []string `json:"urls"`
	// Line is the window's first, and Links are the link ids that it showed.
	Line  int   `json:"line"`
	Links []int `json:"links,omitempty"`
	// Expired says that the backend no longer knows the ref.
	Expired bool `json:"lost,omitempty"`
}

// window finds the newest window of a ref or URL, preferring one that showed the link.
// An expired ref stands for its page.
func (r *refs) window(target string, link int) *windowRef {
	var best *windowRef
	rank := func(w *windowRef) (rank int) {
		if slices.Contains(w.Links, link) {
			rank = 2
		}
		if !w.Expired {
			rank++
		}
		return rank
	}
	if at := slices.IndexFunc(r.Windows, func(w windowRef) bool { return w.Ref == target }); at >= 0 {
		best = &r.Windows[at]
		if !best.Expired || len(best.URLs) == 0 {
			return best
		}
		target = best.URLs[0]
	}
	for i := range r.Windows {
		if w := &r.Windows[i]; slices.Contains(w.URLs, target) && (best == nil || rank(w) >= rank(best)) {
			best = w
		}
	}
	return best
}

// drop frees a ref that the backend has reused, having restarted its count.
func (r *refs) drop(ref string) {
	for i := range r.Windows {
		if w := &r.Windows[i]; w.Ref == ref {
			w.Ref, w.Expired = "", true
		}
	}
}

func (r *refs) add(window windowRef) {
	r.Windows = append(r.Windows[max(len(r.Windows)+1-maxRefs, 0):], window)
}

// requestIDFor is the session's own id where a header can carry it, else a digest. No session gives none.
func requestIDFor(session string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if len(session) <= 64 && strings.Trim(session, plain) == "" {
		return session
	}
	return digest(session)
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:32] }

// RefsDirIn holds every session's refs, and so the URLs that Codex opened. It is safe to delete.
func RefsDirIn(env settings.Env) string { return filepath.Join(env.DataDir(), "codex-refs") }

// refStore keeps each session's refs in a small file, apart from the library, which may be off.
// Where no file can be written they last as long as the process.
type refStore struct {
	unsaved sync.Map
}

// fallbackLock stands in for the lock files where there can be none.
var fallbackLock = semaphore.NewWeighted(1)

// update runs work on a session's refs and saves them. The lock also keeps the session's requests
// serial across processes, as the backend needs.
func (s *refStore) update(ctx context.Context, dir, accountID, session string, work func(*refs) error) error {
	path := filepath.Join(dir, digest(accountID+"\n"+session)+".json")
	unlock, err := lockRefs(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()

	raw, err := os.ReadFile(path)
	if held, ok := s.unsaved.LoadAndDelete(path); ok {
		raw = held.([]byte)
	} else if err != nil {
		pruneRefs(dir)
	}
	var known refs
	if json.Unmarshal(raw, &known) != nil || known.ID == "" {
		known = refs{ID: cmp.Or(requestIDFor(session), uuid.NewString())}
	}
	err = work(&known)
	raw, _ = json.Marshal(known)
	if atomicfile.Write(path, bytes.NewReader(raw)) != nil {
		s.unsaved.Store(path, raw)
	}
	return err
}

func lockRefs(ctx context.Context, path string) (unlock func(), err error) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // in use, so not to be pruned
	file := flock.New(path)
	if locked, _ := file.TryLockContext(ctx, 10*time.Millisecond); locked {
		return func() { _ = file.Unlock() }, nil
	}
	return func() { fallbackLock.Release(1) }, fallbackLock.Acquire(ctx, 1)
}

func pruneRefs(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > refLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
