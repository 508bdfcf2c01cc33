// Package atomicfile replaces a file whole, or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write puts content at path, or where it links to.
// A file that is there keeps its permissions, and a new one is private to the user.
func Write(path string, content io.Reader) error {
	path = Target(path)
	old, statErr := os.Stat(path)
	if statErr == nil && !old.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	if statErr == nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return WriteThrough(draft, path, content)
}

// maxLinks ends a chain of symbolic links that loops.
const maxLinks = 40

// Target is the file that path stands for, even if a link leads to one that is not there yet.
// Replacing that file leaves the link in place.
func Target(path string) string {
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(folder, link)
		}
		path = link
	}
	return path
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
