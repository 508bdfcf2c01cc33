package library

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"forage/providers/wire"
	"forage/settings"
)

// secure_delete is always on: a page freed today may hold text that is deleted next week.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(200)&_pragma=foreign_keys(1)" +
	"&_pragma=synchronous(NORMAL)" +
	"&_pragma=secure_delete(1)&_pragma=temp_store(MEMORY)&_pragma=journal_size_limit(4194304)"

var (
	errNewer   = errors.New("newer schema")
	errForeign = errors.New("another program's database")
	errClosed  = errors.New("closed")
	errLocked  = errors.New("locked")
)

// open gives the database. A failure is remembered for a moment, so that it does not slow every call.
func (s *Store) open() (*database, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.db != nil {
		if s.db.isCurrent(s.path) {
			return s.db, nil
		}
		s.release()
	}
	if s.openError == nil || time.Since(s.triedAt) > 500*time.Millisecond {
		s.db, s.openError = connect(s.path)
		s.triedAt = time.Now()
	}
	return s.db, s.openError
}

// isCurrent notices a file that was moved or removed, and a change to one that is open without locks.
func (db *database) isCurrent(path string) bool {
	file, err := os.Stat(path)
	return err == nil && os.SameFile(file, db.file) &&
		(db.readOnly == nil || file.ModTime().Equal(db.file.ModTime()) && file.Mode() == db.file.Mode())
}

func (s *Store) release() {
	if s.db == nil {
		return
	}
	// SQLite leaves the log of a file that was moved unwritten.
	if s.db.readOnly == nil && !s.db.isCurrent(s.path) {
		_ = s.db.checkpoint(context.Background(), "TRUNCATE")
	}
	_ = s.db.pool.Close()
	if s.db.scratch != "" {
		_ = os.RemoveAll(s.db.scratch)
	}
	s.db = nil
}

func connect(path string) (db *database, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	db = &database{}
	db.file, err = create(path)
	if err != nil {
		return nil, err
	}
	// SQLite would leave side files of the same mode, which keep the library read-only after it is made writable.
	if db.file.Mode()&0o200 == 0 {
		err = fs.ErrPermission
	} else {
		db.pool, err = openMigrated(path)
	}
	code := resultCode(err)
	if db.file.Size() > 0 && (errors.Is(err, fs.ErrPermission) || code == sqlite3.SQLITE_READONLY ||
		code == sqlite3.SQLITE_CANTOPEN || diskFull(err)) {
		db.readOnly = err
		if db.openReadOnly(path) == nil {
			return db, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return db, nil
}

func openPool(path, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	pool, err := sql.Open("sqlite", address.String())
	if err == nil {
		pool.SetMaxOpenConns(4)
		pool.SetMaxIdleConns(4)
	}
	return pool, err
}

func openMigrated(path string) (*sql.DB, error) {
	pool, err := openPool(path, connectionOptions)
	if err != nil {
		return nil, err
	}
	// SQLite does not wait for the lock that a change of journal mode needs.
	for start := time.Now(); ; jitter() {
		if err = migrate(pool, path); !locked(err) || time.Since(start) > 300*time.Millisecond {
			break
		}
	}
	if err != nil {
		_ = pool.Close()
	}
	return pool, err
}

// openReadOnly reads a file beside which SQLite cannot make its side files. One that needs
// migrating or indexing is read through a temporary copy.
func (db *database) openReadOnly(path string) (err error) {
	options := "mode=ro&immutable=1"
	if _, err := os.Stat(path + "-shm"); err == nil && !diskFull(db.readOnly) {
		options = "mode=ro"
	}
	original, err := openPool(path, options)
	if err != nil {
		return err
	}
	version, err := schemaVersion(original)
	var indexed bool
	if version == len(migrations) {
		_ = original.QueryRow(`SELECT unindexed = 0 FROM state`).Scan(&indexed)
	}
	if indexed {
		db.pool = original
		return nil
	}
	defer original.Close()
	if err != nil {
		return err
	}
	db.scratch, err = os.MkdirTemp("", "forage-library-")
	if err != nil {
		return err
	}
	copied := filepath.Join(db.scratch, filepath.Base(path))
	_, err = original.Exec(`VACUUM INTO ?`, copied)
	if err == nil {
		db.pool, err = openMigrated(copied)
	}
	if err != nil {
		_ = os.RemoveAll(db.scratch)
	}
	return err
}

// lockForSetup makes processes take turns at making or migrating the file.
// Each checks again whether that is still needed.
// Where the lock cannot be made, the work itself fails, with a better error.
func lockForSetup(path string) (unlock func()) {
	lock := flock.New(path + "-lock")
	if lock.Lock() != nil {
		return func() {}
	}
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
}

func jitter() { time.Sleep(time.Millisecond + rand.N(10*time.Millisecond)) }

// create makes the file private before SQLite sees it; its side files take the same mode.
// It never opens an existing one, since closing that would drop this process's locks on it.
func create(path string) (os.FileInfo, error) {
	if file, err := os.Stat(path); err == nil {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	defer lockForSetup(path)()
	if file, err := os.Stat(path); err == nil {
		return file, nil
	}
	// These belong to a file that was moved away, and another process may still have them open.
	_ = os.Remove(path + "-wal")
	_ = os.Remove(path + "-shm")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	return os.Stat(path)
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// diskFull also knows the failure to make the log's index, which is the first write of all.
func diskFull(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)
}

func locked(err error) bool {
	code := resultCode(err)
	return code == sqlite3.SQLITE_BUSY || code == sqlite3.SQLITE_LOCKED || errors.Is(err, errLocked)
}

// explain turns a failure of the database into its cause and the next step.
func (s *Store) explain(err error) error {
	_, explained := errors.AsType[*wire.Error](err)
	if explained || err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var what string
	switch code := resultCode(err); {
	case errors.Is(err, errNewer):
		what = "was made by a newer forage, and is left untouched. Update forage to use it."
	case errors.Is(err, errForeign), code == sqlite3.SQLITE_CORRUPT, code == sqlite3.SQLITE_NOTADB:
		what = "is damaged or not forage's, and is left as it is. Move the file away to start a new one."
	case locked(err):
		what = "is locked by another program. Close that program, or try again."
	case diskFull(err):
		what = "cannot grow: the disk is full. Free some space, or delete a session or a collection."
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN && s.History.Size() > 0,
		errors.Is(err, fs.ErrPermission):
		what = "is read-only. Make it writable, or set FORAGE_DATA_DIR to another folder."
	default:
		what = fmt.Sprintf("cannot be used (%v). Check the folder and its disk, or set FORAGE_DATA_DIR to another.", err)
	}
	return wire.Fail(wire.Unknown, "The library %s %s", settings.Env{}.ShortPath(s.path), what)
}
