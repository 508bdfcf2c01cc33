// Package adapter runs the user's pi-search adapters, TypeScript or JavaScript, as providers.
// esbuild bundles each file and goja runs it in a child process, so no Node is needed.
package adapter

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

// Loader keeps adapters loaded until their files change. The zero value is ready, and it is safe
// for concurrent use.
type Loader struct {
	mu    sync.Mutex
	files map[string]*file
}

// file is the outcome of loading one adapter.
type file struct {
	// inputs holds everything that the outcome depends on, as it was before being read.
	inputs   map[string]stamp
	provider providers.Provider
	workers  *pool
	err      error
}

// Load returns the adapters in dir, in the order of their file names, and a warning for each one
// that was skipped or replaced. When nothing has changed it only looks at the files' times.
func (l *Loader) Load(dir string) (loaded []providers.Provider, warnings []string) {
	paths, err := adapterFiles(dir)
	if err != nil {
		return nil, []string{wire.Fail(wire.Unknown,
			"Custom adapters were skipped: %v. Make that a folder that you can read.", err).Message}
	}
	for i, f := range l.refresh(paths) {
		if f.err != nil {
			warnings = append(warnings, wire.Fail(wire.Schema, "The adapter %s was skipped: %s. Mend the file, or remove it.",
				settings.Env{}.ShortPath(paths[i]), brief(f.err)).Message)
			continue
		}
		earlier := slices.IndexFunc(loaded, func(p providers.Provider) bool { return p.Name == f.provider.Name })
		if earlier < 0 {
			loaded = append(loaded, f.provider)
			continue
		}
		warnings = append(warnings, wire.Fail(wire.Schema,
			"The adapter %s replaces %s: both are named %q. Rename one to use both.",
			settings.Env{}.ShortPath(paths[i]), filepath.Base(loaded[earlier].Source), f.provider.Name).Message)
		loaded[earlier] = f.provider
	}
	return loaded, warnings
}

func (l *Loader) refresh(paths []string) []*file {
	l.mu.Lock()
	defer l.mu.Unlock()
	files := make([]*file, len(paths))
	var loading sync.WaitGroup
	for i, path := range paths {
		files[i] = l.files[path]
		if files[i] == nil || files[i].changed() {
			loading.Go(func() { files[i] = load(path) })
		}
	}
	loading.Wait()
	for _, old := range l.files {
		if old.workers != nil && !slices.Contains(files, old) {
			old.workers.close()
		}
	}
	l.files = make(map[string]*file, len(paths))
	for i, path := range paths {
		l.files[path] = files[i]
	}
	return files
}

func load(path string) *file {
	source, inputs, err := bundle(path)
	if err != nil {
		return &file{inputs: inputs, err: err}
	}
	workers := newPool(filepath.Base(path), source)
	provider, err := newProvider(path, workers)
	return &file{inputs: inputs, provider: provider, workers: workers, err: err}
}

func adapterFiles(dir string) (paths []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && isAdapter(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func isAdapter(name string) bool {
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	return (extension == ".ts" || extension == ".js") && !strings.HasPrefix(name, ".") &&
		stem != "index" && stem != "types" && !slices.Contains([]string{".test", ".spec", ".d"}, filepath.Ext(stem))
}

// stamp tells one version of a file from the next; it is zero for a missing file.
type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

func (f *file) changed() bool {
	for path, was := range f.inputs {
		if stampOf(path) != was {
			return true
		}
	}
	return false
}
