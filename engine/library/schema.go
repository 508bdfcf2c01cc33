package library

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// applicationID marks the file as ours: "forg".
const applicationID = 0x666f7267

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations[n] takes the schema from format n to n+1. A released step is never edited.
var migrations = func() (steps []string) {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	for _, name := range names {
		step, _ := migrationFiles.ReadFile(name)
		steps = append(steps, string(step))
	}
	return steps
}()

func migrate(pool *sql.DB, path string) error {
	version, err := schemaVersion(pool)
	if err != nil || version == len(migrations) {
		return err
	}
	// Other processes wait here, where they would take a long migration for a lock that never ends.
	defer lockForSetup(path)()
	version, err = schemaVersion(pool)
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
	version, err = schemaVersion(tx)
	if err != nil {
		return err
	}
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrations))
	if _, err := tx.Exec(strings.Join(migrations[version:], "\n") + "\n" + stamp); err != nil {
		return err
	}
	return tx.Commit()
}

type rowQuerier interface {
	QueryRow(string, ...any) *sql.Row
}

func schemaVersion(db rowQuerier) (int, error) {
	var version, application, tables int
	const query = `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`
	err := db.QueryRow(query).Scan(&version, &application, &tables)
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
