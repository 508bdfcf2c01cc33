// Package meaning runs all-MiniLM-L6-v2, a small model of English, to tell how near two texts are in meaning.
//
// The publisher's weights are rounded to 8 bits at each load, so there is no file of our own to go stale.
// The tokenizer is our own: of the Go libraries, one logs and makes a folder, and one mishandles accents and Chinese.
package meaning

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Repository and Revision name the model at its publisher's hub.
const (
	Repository = "sentence-transformers/all-MiniLM-L6-v2"
	Revision   = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)

// File is one of the publisher's files.
type File struct {
	Name   string
	Size   int64
	SHA256 string
	// crc is checked at each load, where SHA-256 would take longer than the loading.
	crc uint32
}

var (
	vocabularyFile = File{
		"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3", 0xe3084609,
	}
	weightsFile = File{
		"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db", 0x17279aed,
	}
	// Files are all that the model needs.
	Files = []File{vocabularyFile, weightsFile}
)

// ErrNotInstalled says that a folder has none of the Files.
var ErrNotInstalled = errors.New("The model is not installed.")

// Folder is where the model is, or may be installed. It is safe for concurrent use.
type Folder struct {
	dir string

	loading sync.Mutex
	// stamp is the state of the files when model or err was got from them.
	stamp string
	model *Model
	err   error
}

// In touches no file.
func In(dir string) *Folder { return &Folder{dir: dir} }

func (f *Folder) Dir() string { return f.dir }

// Installed reports that every file is there at its size. Only Model can tell that they are whole.
func (f *Folder) Installed() bool {
	_, err := f.look()
	return err == nil
}

// Model loads the model at its first use, and again if its files have changed.
// The error is ErrNotInstalled, or says what is wrong with them.
func (f *Folder) Model() (*Model, error) {
	f.loading.Lock()
	defer f.loading.Unlock()
	stamp, err := f.look()
	switch {
	case err != nil:
		f.stamp, f.model, f.err = "", nil, err
	case stamp != f.stamp:
		f.stamp = stamp
		f.model, f.err = load(f.dir)
	}
	return f.model, f.err
}

func (f *Folder) look() (stamp string, _ error) {
	var missing []string
	for _, file := range Files {
		info, err := os.Stat(filepath.Join(f.dir, file.Name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, file.Name)
		case err != nil:
			return "", unreadable(err)
		case info.Size() != file.Size:
			return "", fmt.Errorf("The model's %s is damaged: it has %d bytes, not %d.", file.Name, info.Size(), file.Size)
		default:
			stamp += fmt.Sprint(info.ModTime().UnixNano(), info.Mode())
		}
	}
	switch len(missing) {
	case 0:
		return stamp, nil
	case len(Files):
		return "", ErrNotInstalled
	}
	return "", fmt.Errorf("The model's %s is missing.", missing[0])
}

func unreadable(err error) error { return fmt.Errorf("The model cannot be read: %w.", err) }
