package engine

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

// FileURL gives the file: URL of what a person typed, if they meant a local file: a file: URL,
// a path, or a name that exists. A #fragment after it is kept.
func (e *Engine) FileURL(typed string) (address string, isFile bool) {
	text := wire.Unwrap(typed)
	if providers.IsFileURL(text) {
		return text, true
	}
	name, fragment := e.env.ExpandHome(text), ""
	// A terminal escapes the spaces of a file that is dropped on it.
	if unescaped := strings.ReplaceAll(name, `\ `, " "); !exists(name) && exists(unescaped) {
		name = unescaped
	}
	if before, after, found := strings.Cut(name, "#"); found && !exists(name) {
		name, fragment = before, after
	}
	folder, _, nested := strings.Cut(filepath.ToSlash(name), "/")
	switch {
	case text == "":
		return "", false
	case isPath(text), isRegularFile(name):
	// A folder may be named after a site, as a mirror of it is.
	case wire.LooksLikeURL(text), !exists(name) && (!nested || !exists(folder)):
		return "", false
	}
	absolute, err := filepath.Abs(name)
	located := providers.FileURL(absolute)
	located.Fragment = fragment
	return located.String(), err == nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isRegularFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// isPath goes by the spelling alone, so that its answer tells an agent nothing about the disk.
func isPath(text string) bool {
	isShare := strings.HasPrefix(text, `\\`)
	text = filepath.ToSlash(text)
	first, _, _ := strings.Cut(text, "/")
	switch {
	case isShare:
		return true
	case strings.HasPrefix(text, "//"): // a URL with no scheme
		return false
	case first == "" && text != "", first == ".", first == "..", first == "~", filepath.IsAbs(text):
		return true
	}
	// Of the endings of documents, only .md is also that of host names.
	return first == text && direct.IsDocument(text) && !strings.EqualFold(path.Ext(text), ".md") &&
		!strings.ContainsAny(text, ":?")
}

// namesFile reports a request for a local file, allowed or not.
func namesFile(address string) bool {
	text := wire.Unwrap(address)
	return providers.IsFileURL(text) || isPath(text)
}

// readFile always reads the disk, since a file may change at any moment and costs nothing to read.
func (f *pageFetch) readFile(ctx context.Context, observe func(FetchReport)) (FetchReport, error) {
	if f.library.who.Agent || f.request.Origin != Typed {
		return FetchReport{}, Invalid(errNoFiles)
	}
	file, err := parseFileURL(f.request.URL)
	if err != nil {
		return FetchReport{}, err
	}
	return f.readLocal(ctx, direct.Files(), file, observe)
}

var errNoFiles = &wire.Error{
	Kind: wire.Refused,
	Message: "Only http and https URLs can be read here, not local files. " +
		"Those are for the user, with `forage open FILE`.",
}

func parseFileURL(text string) (*url.URL, error) {
	address, err := url.Parse(wire.Unwrap(text))
	if err != nil || address.Scheme != "file" || !path.IsAbs(address.Path) ||
		address.Host != "" && address.Host != "localhost" {
		return nil, Invalidf(
			"That is not the URL of a file on this machine. Give one such as file:///srv/docs/spec.pdf, or a path.")
	}
	return &url.URL{Scheme: "file", Path: cleanFilePath(address.Path, runtime.GOOS), Fragment: address.Fragment}, nil
}

// windowsVolume is the //server/share or /C: that starts the path of a file: URL.
var windowsVolume = regexp.MustCompile(`^(//[^/]+/[^/]+|/[A-Za-z]:)(?:/|$)`)

// cleanFilePath is path.Clean, but leaves a Windows volume as it is, and never climbs out of it.
func cleanFilePath(name, goos string) string {
	match := windowsVolume.FindStringSubmatch(name)
	if goos != "windows" || match == nil {
		return path.Clean(name)
	}
	return match[1] + path.Clean("/"+name[len(match[1]):])
}

// FetchPiped is Fetch for a person's document that has no address. The library does not keep it.
func (e *Engine) FetchPiped(
	ctx context.Context, body []byte, request FetchRequest, observe func(FetchReport),
) (FetchReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return FetchReport{}, err
	}
	f := e.newFetch(Caller{}, setup, request)
	f.library.config.History = false
	return f.readLocal(ctx, direct.Stream(body), &url.URL{Path: "stdin"}, observe)
}

// readLocal ignores the request's providers: none of them may see a local document.
func (f *pageFetch) readLocal(
	ctx context.Context, reader providers.Provider, address *url.URL, observe func(FetchReport),
) (FetchReport, error) {
	f.request.Fresh, f.plan = true, plan{services: []Service{{Provider: reader}}, fallback: true}
	report, err := f.read(ctx, address, observe)
	if err != nil && len(report.Outcomes) == 1 {
		err = report.Outcomes[0].Err // there was no choice of providers to speak of
	}
	return report, err
}
