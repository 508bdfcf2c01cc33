package library

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync"
	"time"

	"forage/providers/wire"
)

// lockTimeout is how long a write waits for a lock whose holder shows no progress.
var lockTimeout = 2 * time.Second

type database struct {
	pool       *sql.DB
	statements sync.Map
	file       os.FileInfo
	// readOnly is why it cannot be written, if so; scratch is the folder of a copy that is read in its place.
	readOnly error
	scratch  string
	idle     *time.Timer
}

// txn is a run of statements, in a transaction if it writes.
// After the first failure the rest do nothing, so callers check once.
type txn struct {
	ctx context.Context
	db  *database
	tx  *sql.Tx
	err error
	// budget is the bytes that one step of a long job may take on.
	budget int
	// quiet marks a write that changes no list, and so wakes no watcher.
	quiet bool
}

func (w *txn) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// failure names a cancellation as such, where SQLite would say "interrupted".
func (w *txn) failure() error {
	if w.err != nil && w.ctx.Err() != nil {
		return w.ctx.Err()
	}
	return w.err
}

func (w *txn) prepare(query string) *sql.Stmt {
	if w.err != nil {
		return nil
	}
	cached, ok := w.db.statements.Load(query)
	if !ok {
		var statement *sql.Stmt
		statement, w.err = w.db.pool.PrepareContext(w.ctx, query)
		if w.err != nil {
			return nil
		}
		cached, ok = w.db.statements.LoadOrStore(query, statement)
		if ok {
			_ = statement.Close()
		}
	}
	if w.tx != nil {
		return w.tx.StmtContext(w.ctx, cached.(*sql.Stmt))
	}
	return cached.(*sql.Stmt)
}

// exec runs a statement, and gives the id of the row that it inserted.
func (w *txn) exec(query string, args ...any) (id int64) {
	if statement := w.prepare(query); statement != nil {
		var result sql.Result
		result, w.err = statement.ExecContext(w.ctx, args...)
		if w.err == nil {
			id, w.err = result.LastInsertId()
		}
	}
	return id
}

// row reads the first row into targets, and reports whether there was one.
func (w *txn) row(targets []any, query string, args ...any) bool {
	statement := w.prepare(query)
	if statement == nil {
		return false
	}
	err := statement.QueryRowContext(w.ctx, args...).Scan(targets...)
	if !errors.Is(err, sql.ErrNoRows) {
		w.err = err
	}
	return err == nil
}

// number reads one integer; no row is zero.
func (w *txn) number(query string, args ...any) int64 {
	var value sql.NullInt64
	w.row([]any{&value}, query, args...)
	return value.Int64
}

// list reads every row, each into the fields of a T.
func list[T any](w *txn, fields func(*T) []any, query string, args ...any) (all []T) {
	statement := w.prepare(query)
	if statement == nil {
		return nil
	}
	rows, err := statement.QueryContext(w.ctx, args...)
	if err != nil {
		w.err = err
		return nil
	}
	defer rows.Close()
	for w.err == nil && rows.Next() {
		all = append(all, *new(T))
		w.err = rows.Scan(fields(&all[len(all)-1])...)
	}
	w.fail(rows.Err())
	return all
}

func scalar[T any](value *T) []any { return []any{value} }

// readNow reads what is in the file now, without waiting for the backlog.
func (s *Store) readNow(ctx context.Context, do func(*txn)) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	w := txn{ctx: ctx, db: db}
	do(&w)
	return w.failure()
}

// readWithRetries is readNow, tried again while the database is locked.
func (s *Store) readWithRetries(ctx context.Context, do func(*txn)) error {
	return s.explain(s.retryWhileLocked(ctx, func() error { return s.readNow(ctx, do) }))
}

// read sees what this process has recorded too, unless that cannot be written.
func read[T any](ctx context.Context, s *Store, do func(*txn) T) (value T, err error) {
	s.awaitBacklog(ctx)
	err = s.readWithRetries(ctx, func(w *txn) { value = do(w) })
	return value, err
}

type indexOnly struct{}

// forIndexOnly marks writes that change no content, which the temporary copy of a read-only library may take.
func forIndexOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, indexOnly{}, true)
}

// transact makes one short try at a write.
func (s *Store) transact(ctx context.Context, do func(*txn)) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	if db.readOnly != nil && (db.scratch == "" || ctx.Value(indexOnly{}) == nil) {
		return db.readOnly
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := db.pool.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	w := txn{ctx: ctx, db: db, tx: tx, budget: stepBytes}
	// A newer forage may have migrated the file since it was opened.
	if w.number(`PRAGMA user_version`) > int64(len(migrations)) {
		return errNewer
	}
	do(&w)
	if !w.quiet {
		w.exec(`UPDATE state SET revision = revision + 1`)
		defer s.signalChange()
	}
	if w.err != nil {
		return w.failure()
	}
	s.checkpointWhenIdle(db)
	return tx.Commit()
}

// write commits a change after all that was recorded before it.
func (s *Store) write(ctx context.Context, do func(*txn)) error {
	_ = s.Flush() // what stopped it will stop this too
	return s.explain(s.retryWhileLocked(ctx, func() error { return s.transact(ctx, do) }))
}

// writeThrough is write for what is confirmed to the person: it returns with the change in library.db itself.
func (s *Store) writeThrough(ctx context.Context, do func(*txn)) error {
	err := s.write(ctx, do)
	if err == nil {
		_ = s.checkpoint(ctx, "FULL") // if a reader is in the way, the idle checkpoint follows
	}
	return err
}

// retryWhileLocked repeats a try that finds the database locked, for as long as other writers make progress.
func (s *Store) retryWhileLocked(ctx context.Context, try func() error) error {
	start := time.Now()
	progress, revision := start, int64(0)
	for ; ; jitter() {
		err := try()
		if !locked(err) {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if now, _ := s.revision(ctx); now != revision {
			progress, revision = time.Now(), now
		}
		if time.Since(progress) > lockTimeout || time.Since(start) > 15*lockTimeout {
			return err
		}
	}
}

// revision changes whenever any process writes.
func (s *Store) revision(ctx context.Context) (revision int64, err error) {
	err = s.readNow(ctx, func(w *txn) { revision = w.number(`SELECT revision FROM state`) })
	return revision, err
}

// Changed wakes one receiver after this process writes, or Watch sees that another has. Waiting on it costs nothing.
func (s *Store) Changed() <-chan struct{} { return s.changed }

func (s *Store) signalChange() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Watch calls changed at once, and again after any process writes, until ctx ends or the Store is
// closed. In between it reads one number five times a second.
func (s History) Watch(ctx context.Context, changed func()) {
	for seen := int64(-1); ; {
		revision, err := s.store.revision(ctx)
		if errors.Is(err, errClosed) || ctx.Err() != nil {
			return
		}
		if revision != seen {
			seen = revision
			s.store.signalChange()
			changed()
		}
		if wire.Sleep(ctx, 200*time.Millisecond) != nil {
			return
		}
	}
}
