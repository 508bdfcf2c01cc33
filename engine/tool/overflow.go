package tool

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Overflow files are deleted once this old, or beyond this many.
const (
	overflowPattern = "forage-output-*.md"
	overflowAge     = 24 * time.Hour
	overflowCount   = 200
)

// saveOverflow names a file by its content, so that paging through a page saves it once.
func saveOverflow(text string) (string, error) {
	digest := sha256.Sum256([]byte(text))
	path := filepath.Join(os.TempDir(), strings.Replace(overflowPattern, "*", fmt.Sprintf("%x", digest[:8]), 1))
	// The folder may be shared, so a file of that name counts only if it is private and holds this text.
	if info, err := os.Lstat(path); err == nil && info.Mode() == 0o600 && info.Size() == int64(len(text)) {
		if saved, _ := os.ReadFile(path); string(saved) == text && os.Chtimes(path, time.Time{}, time.Now()) == nil {
			return path, nil
		}
	}
	pruneOverflow()
	file, err := os.CreateTemp("", overflowPattern)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	} else if os.Rename(file.Name(), path) == nil {
		return path, nil
	}
	return file.Name(), err
}

func pruneOverflow() {
	entries, _ := os.ReadDir(os.TempDir())
	var files []os.FileInfo
	for _, entry := range entries {
		if ours, _ := filepath.Match(overflowPattern, entry.Name()); ours {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for newer, file := range files {
		if newer >= overflowCount-1 || time.Since(file.ModTime()) > overflowAge {
			_ = os.Remove(filepath.Join(os.TempDir(), file.Name()))
		}
	}
}
