// Package library keeps what the person and their agents searched, read, asked and pinned, in one
// SQLite database that many processes share. It is also their cache.
package library

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

// Store is the library in one folder. It is safe for concurrent use, and touches the disk only when first needed.
type Store struct {
	Services

	path     string
	maxBytes atomic.Int64
	backlog  backlog
	// writing makes this process's writers queue here, which is fairer than SQLite's polling.
	writing sync.Mutex
	upkeep  upkeep
	changed chan struct{}
	// vectorsChecked says that this process has looked for damaged vectors.
	vectorsChecked atomic.Bool

	opening   sync.Mutex
	db        *database
	openError error
	triedAt   time.Time
	closed    bool
}

// Services are the parts of the library that a person works with. The rest of the Store is the engine's cache.
type Services struct {
	History     History
	Sessions    Sessions
	Pins        Pins
	Bookmarks   Bookmarks
	Collections Collections
}

type (
	// History lists, searches and deletes what was searched, read and asked.
	History struct{ store *Store }
	// Sessions lists, renames and switches sessions.
	Sessions struct{ store *Store }
	// Pins orders, moves and annotates what is pinned.
	Pins struct{ store *Store }
	// Bookmarks remembers which pages were open, and how far they were read.
	Bookmarks struct{ store *Store }
	// Collections keeps whole sites.
	Collections struct{ store *Store }
)

func New(dir string) *Store {
	s := &Store{path: filepath.Join(dir, "library.db"), changed: make(chan struct{}, 1)}
	s.Services = Services{History{s}, Sessions{s}, Pins{s}, Bookmarks{s}, Collections{s}}
	return s
}

func (s History) Path() string { return s.store.path }

// Limit bounds the size of the file from the next write on. Zero is no bound.
func (s *Store) Limit(bytes int64) { s.maxBytes.Store(bytes) }

// Close writes what is still waiting, and says if that failed, unless Warning already has. Until
// ctx ends, it also finishes the trimming and scrubbing that this process began. progress may be nil.
func (s *Store) Close(ctx context.Context, progress func(Progress)) error {
	s.opening.Lock()
	closed := s.closed
	s.opening.Unlock()
	if closed {
		return nil
	}
	err := s.Flush()
	s.backlog.Lock()
	if s.backlog.warned {
		err = nil
	}
	s.backlog.Unlock()
	err = cmp.Or(err, s.finishUpkeep(ctx, progress))
	s.opening.Lock()
	defer s.opening.Unlock()
	s.release()
	s.closed = true
	return err
}
