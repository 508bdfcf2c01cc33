package crawl

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

// Folder is the Source for the documents in a local folder.
type Folder struct{}

// Locate checks that an address is a folder's.
func (f Folder) Locate(ctx context.Context, address *url.URL) (root *url.URL, _ error) {
	root = &url.URL{Scheme: "file", Path: strings.TrimSuffix(address.Path, "/") + "/"}
	return root, f.open(ctx, root)
}

func (Folder) open(_ context.Context, root *url.URL) error {
	folder := filepath.Clean(providers.FilePath(root))
	if file, err := os.Stat(folder); err == nil && !file.IsDir() {
		return wire.Fail(wire.Schema, "%s is a file. Name the folder that holds the documents.", folder)
	}
	if _, err := os.ReadDir(folder); err != nil {
		return wire.Fail(wire.NotFound, "The folder cannot be read (%v). Check the path and its permissions.", err)
	}
	return nil
}

func (Folder) read(
	ctx context.Context, address *url.URL, since providers.Validators,
) (page direct.SitePage, err error) {
	var version providers.Validators
	if file, err := os.Stat(providers.FilePath(address)); err == nil {
		version = providers.Validators{
			ETag: strconv.FormatInt(file.Size(), 10), Modified: file.ModTime().UTC().Format(time.RFC3339Nano),
		}
		if version == since {
			return direct.SitePage{Unchanged: true}, nil
		}
	}
	page.Page, err = direct.Files().Fetch(ctx, providers.Access{}, providers.Target{URL: address})
	page.Caching.Validators = version
	return page, err
}

// list skips what is hidden, installed packages, and the sources that Sphinx copies beside its pages.
func (Folder) list(ctx context.Context, root *url.URL) (pages []*url.URL) {
	folder := providers.FilePath(root)
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		skipped := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "_sources"
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && !entry.IsDir() && direct.IsDocument(name) {
			pages = append(pages, providers.FileURL(filepath.Join(folder, name)))
		}
		return ctx.Err()
	})
	return pages
}

func (Folder) pace() (delay, heldFor time.Duration) { return 0, 0 }
