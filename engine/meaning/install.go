package meaning

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"forage/providers/wire"
)

const (
	// A file has this after its name until it is whole and checked, so that it is never taken for the model.
	partialSuffix = ".partial"
	lockName      = ".forage-install.lock"
	lockInterval  = 100 * time.Millisecond
)

// Progress says how far an install has come, in bytes of all the files.
type Progress struct {
	Done, Total int64
	// Waiting says that another install has the folder for now.
	Waiting bool
}

// Size is that of the model's files together.
func Size() int64 { return sizeOf(Files) }

func sizeOf(files []File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

// Install gets the files that are missing or damaged from a hub, and reports whether any were.
// If it is stopped, the next one goes on from there.
func (f *Folder) Install(ctx context.Context, hub string, report func(Progress)) (changed bool, err error) {
	return installation{dir: f.Dir(), files: Files, hub: hub, stall: wire.Deadline, report: report}.run(ctx)
}

// installation is one install's inputs.
type installation struct {
	dir   string
	files []File
	hub   string
	// stall is how long the hub may send nothing.
	stall  time.Duration
	report func(Progress)
}

func (in installation) run(ctx context.Context) (changed bool, err error) {
	// Nothing is written to a folder that has the files, since it may be read-only.
	if len(in.lacking()) == 0 {
		return false, nil
	}
	unlock, err := in.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()

	lacking, total := in.lacking(), sizeOf(in.files) // another install may have just finished
	done := total - sizeOf(lacking)
	for _, file := range lacking {
		d := download{
			file: file, path: filepath.Join(in.dir, file.Name), hub: in.hub, stall: in.stall,
			report: func(received int64) { in.report(Progress{Done: done + received, Total: total}) },
		}
		if err := d.run(ctx); err != nil {
			return false, err
		}
		done += file.Size
	}
	return true, nil
}

func (in installation) lacking() (files []File) {
	for _, file := range in.files {
		if !file.isAt(filepath.Join(in.dir, file.Name)) {
			files = append(files, file)
		}
	}
	return files
}

// lock waits for any other install in the folder.
func (in installation) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(in.dir, 0o700); err != nil {
		return nil, cannotWrite(in.dir, err)
	}
	lock := flock.New(filepath.Join(in.dir, lockName))
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, cannotWrite(in.dir, err)
		}
		if locked {
			return func() { _ = lock.Unlock() }, nil
		}
		in.report(Progress{Total: sizeOf(in.files), Waiting: true})
		if err := wire.Sleep(ctx, lockInterval); err != nil {
			return nil, err
		}
	}
}

// Downloaded is how many bytes an install that was stopped has left for the next.
func (f *Folder) Downloaded() (size int64) {
	for _, file := range Files {
		size += min(sizeAt(filepath.Join(f.Dir(), file.Name+partialSuffix)), file.Size)
	}
	return size
}

// Remove deletes the model's files, whole or partial, and reports whether there were any.
// The folder may be the user's own, so it stays, with whatever else it holds.
func (f *Folder) Remove() (removed bool, err error) {
	lockPath := filepath.Join(f.Dir(), lockName)
	if _, err := os.Stat(lockPath); err == nil {
		lock := flock.New(lockPath)
		if locked, err := lock.TryLock(); err == nil && !locked {
			return false, errors.New("Another forage is installing the model. Stop it or let it finish, then try again.")
		}
		defer func() {
			_ = lock.Unlock() // first, or Windows would refuse
			_ = os.Remove(lockPath)
		}()
	}
	for _, file := range Files {
		for _, name := range []string{file.Name, file.Name + partialSuffix} {
			path := filepath.Join(f.Dir(), name)
			if _, err := os.Lstat(path); err != nil && !errors.Is(err, fs.ErrPermission) {
				continue
			}
			if err := os.Remove(path); err != nil {
				return removed, fmt.Errorf("Cannot delete %s (%w). Check the folder's permissions.", path, systemCause(err))
			}
			removed = true
		}
	}
	return removed, nil
}
