package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// idleAfter is how long after its last write a process empties the log into library.db itself,
// which people copy and move alone.
const idleAfter = time.Second

var errLogInUse = fmt.Errorf("the log is being read: %w", errLocked)

// checkpoint copies the log into the file. TRUNCATE also wipes the log.
func (db *database) checkpoint(ctx context.Context, mode string) error {
	var busy, frames int
	err := db.pool.QueryRowContext(ctx, `PRAGMA wal_checkpoint(`+mode+`)`).Scan(&busy, &frames, &frames)
	if err == nil && busy != 0 {
		return errLogInUse
	}
	return err
}

func (s *Store) checkpoint(ctx context.Context, mode string) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	return db.checkpoint(ctx, mode)
}

// checkpointWhenIdle needs s.writing locked.
func (s *Store) checkpointWhenIdle(db *database) {
	if db.idle != nil {
		db.idle.Reset(idleAfter)
		return
	}
	db.idle = time.AfterFunc(idleAfter, func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		if errors.Is(db.checkpoint(context.Background(), "TRUNCATE"), errLogInUse) {
			db.idle.Reset(5 * idleAfter)
		}
	})
}

// Even a deletion is first written to the log. The reserve is a file of zeros that gives up its room for that
// when the disk is full.
const (
	reserveSuffix = "-reserve"
	maxReserve    = 8 << 20
)

// keepReserve makes the reserve, or lets it grow with the library. One step can touch all of a small one.
func (s *Store) keepReserve() {
	size := min(2*s.History.Size(), maxReserve)
	if reserve, err := os.Stat(s.path + reserveSuffix); err != nil || reserve.Size() < size*2/3 {
		_ = os.WriteFile(s.path+reserveSuffix, make([]byte, size), 0o600) // a short one is better than none
	}
}

// discard deletes the file itself, for a disk too full for any deletion within it.
func (s *Store) discard() error {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.release()
	s.openError = nil
	err := os.Remove(s.path)
	_ = os.Remove(s.path + "-wal")
	_ = os.Remove(s.path + "-shm")
	return err
}

// makeRoom frees what it can on a full disk.
func (s *Store) makeRoom(ctx context.Context) {
	_ = os.Remove(s.path + reserveSuffix)
	s.opening.Lock()
	s.openError = nil
	if s.db != nil && s.db.readOnly != nil {
		s.release()
	}
	s.opening.Unlock()
	_ = s.checkpoint(ctx, "TRUNCATE")
}
