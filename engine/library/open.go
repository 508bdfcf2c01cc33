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

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"forage/providers/wire"
	"forage/settings"
)

// secure_delete is always on: a page freed today may hold text that is deleted next week.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(200)&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)" +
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
		// Someone may have removed the file to be rid of their history.
		if file, err := os.Stat(s.path); err == nil && os.SameFile(file, s.file) {
			return s.db, nil
		}
		s.release()
	}
	if s.openError == nil || time.Since(s.triedAt) > 500*time.Millisecond {
		s.openError, s.triedAt = s.connect(), time.Now()
	}
	return s.db, s.openError
}

func (s *Store) release() {
	if s.db != nil {
		_ = s.db.pool.Close()
		s.db = nil
	}
}

func (s *Store) connect() error {
	path, err := filepath.Abs(s.path)
	if err != nil {
		return err
	}
	if s.file, err = create(path); err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: connectionOptions}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	pool.SetMaxOpenConns(4)
	pool.SetMaxIdleConns(4)
	// SQLite does not wait for the lock that a change of journal mode needs.
	for start := time.Now(); ; jitter() {
		if err = migrate(pool); !locked(err) || time.Since(start) > 300*time.Millisecond {
			break
		}
	}
	if err != nil {
		_ = pool.Close()
		return err
	}
	s.db = &database{pool: pool}
	return nil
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
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.Stat(path)
}

func migrate(pool *sql.DB) error {
	version, err := schemaVersion(pool.QueryRow)
	if err != nil || version == len(migrations) {
		return err
	}
	if _, err := pool.Exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	tx, err := pool.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if version, err = schemaVersion(tx.QueryRow); err != nil {
		return err
	}
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrations))
	if _, err := tx.Exec(strings.Join(migrations[version:], "\n") + stamp); err != nil {
		return err
	}
	return tx.Commit()
}

func schemaVersion(queryRow func(string, ...any) *sql.Row) (int, error) {
	var version, application, tables int
	err := queryRow(`SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id`).
		Scan(&version, &application, &tables)
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && tables > 0, version < 0:
		return 0, errForeign
	case version > len(migrations):
		return 0, errNewer
	}
	return version, nil
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func locked(err error) bool {
	code := resultCode(err)
	return code == sqlite3.SQLITE_BUSY || code == sqlite3.SQLITE_LOCKED || errors.Is(err, errLocked)
}

// explain turns a failure of the database into its cause and the next step.
func (s *Store) explain(err error) error {
	if _, explained := errors.AsType[*wire.Error](err); explained || err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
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
	case code == sqlite3.SQLITE_FULL:
		what = "cannot grow: the disk is full. Free some space."
	case code == sqlite3.SQLITE_READONLY, errors.Is(err, fs.ErrPermission):
		what = "is read-only. Make it writable, or set FORAGE_DATA_DIR to another folder."
	default:
		what = fmt.Sprintf("cannot be used (%v). Check the folder and its disk, or set FORAGE_DATA_DIR to another.", err)
	}
	return wire.Fail(wire.Unknown, "The library %s %s", settings.ShortPath(s.path), what)
}
