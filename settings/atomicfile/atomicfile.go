// Package atomicfile replaces a file whole, or not at all.
package atomicfile

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write puts content at path. A file that is there keeps its permissions, and a new one is private to the user.
func Write(path string, content io.Reader) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return WriteThrough(draft, path, content)
}

// WriteThrough fills draft, a new file beside path, and moves it there. It closes the draft, and removes it on failure.
func WriteThrough(draft *os.File, path string, content io.Reader) error {
	_, err := io.Copy(draft, content)
	err = cmp.Or(err, draft.Sync(), draft.Close())
	if err == nil {
		// Windows refuses while any process has the file open, so there this tries for up to two seconds.
		err = robustio.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}
