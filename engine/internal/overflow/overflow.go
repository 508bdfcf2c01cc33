// Package overflow keeps in temporary files the whole of a text that was too long for a tool's result.
package overflow

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The files are deleted once this old, or beyond this many.
const (
	pattern  = "forage-output-*.md"
	maxAge   = 24 * time.Hour
	maxFiles = 200
)

// Save names a file by its content, so that paging through a page saves it once.
func Save(text string) (string, error) {
	digest := sha256.Sum256([]byte(text))
	path := filepath.Join(os.TempDir(), strings.Replace(pattern, "*", fmt.Sprintf("%x", digest[:8]), 1))
	// The folder may be shared, so a file of that name counts only if it is private and holds this text.
	if info, err := os.Lstat(path); err == nil && info.Mode() == 0o600 && info.Size() == int64(len(text)) {
		if saved, _ := os.ReadFile(path); string(saved) == text && os.Chtimes(path, time.Time{}, time.Now()) == nil {
			return path, nil
		}
	}
	prune()
	file, err := os.CreateTemp("", pattern)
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

// Clear removes them all. One that cannot be removed is another user's.
func Clear() {
	for _, file := range files() {
		remove(file)
	}
}

func prune() {
	newestFirst := slices.SortedFunc(slices.Values(files()), func(a, b fs.FileInfo) int {
		return b.ModTime().Compare(a.ModTime())
	})
	for newer, file := range newestFirst {
		if newer >= maxFiles-1 || time.Since(file.ModTime()) > maxAge {
			remove(file)
		}
	}
}

func files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if ours, _ := filepath.Match(pattern, entry.Name()); ours {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	return files
}

func remove(file fs.FileInfo) { _ = os.Remove(filepath.Join(os.TempDir(), file.Name())) }
