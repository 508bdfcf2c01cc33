package sites

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/internal/extract"
	"forage/providers/markdown"
	"forage/providers/wire"
)

const (
	// maxRefParts bounds the guesses at where a branch's name ends and the path begins.
	maxRefParts = 4
	// maxFolderEntries is the API's own limit.
	maxFolderEntries = 1000
)

// githubEntry is a file, a folder or a submodule.
type githubEntry struct {
	Name, Path, Type  string
	Size              uint64
	Content, Encoding string
	// In a submodule, SHA is the commit, and Page is that commit's tree if its repository is on GitHub.
	SHA      string
	Page     string `json:"html_url"`
	Download string `json:"download_url"`
}

// isSubmodule also detects one in a folder's list, where this version of the API calls it a file.
func (e githubEntry) isSubmodule() bool {
	return e.Type == "submodule" || e.Type == "file" && e.Size == 0 && e.Download == "" && e.Encoding == ""
}

// line is the entry in a list of files, in a repository at the address web.
func (e githubEntry) line(web, ref string) string {
	path := ref + "/" + escapePath(cmp.Or(e.Path, e.Name))
	switch {
	case e.Type == "dir":
		return link(e.Name+"/", web+"/tree/"+path)
	case e.isSubmodule():
		return fmt.Sprintf("%s (submodule%s)", link(e.Name+"/", e.Page), labelled(" at ", fmt.Sprintf("%.7s", e.SHA)))
	}
	return fmt.Sprintf("%s (%s)", link(e.Name, web+"/blob/"+path), humanize.IBytes(e.Size))
}

// contents is what the API has at a ref and a path: a folder's entries, or one file.
type contents struct {
	// ref and path are escaped, as in the URL.
	ref, path string
	entries   []githubEntry
	file      *githubEntry
}

func (c contents) query() url.Values {
	if c.ref == "" {
		return nil
	}
	return url.Values{"ref": {unescape(c.ref)}}
}

func (c contents) request(r *repository) request {
	return request{path: strings.TrimSuffix(r.api+"/contents/"+c.path, "/"), query: c.query()}
}

// contents reads REF/PATH. A ref may hold slashes, so after a 404 it takes one more part.
func (r *repository) contents(ctx context.Context, parts []string) (c contents, err error) {
	var raw json.RawMessage
	for split := min(len(parts), 1); ; split++ {
		c.ref, c.path = strings.Join(parts[:split], "/"), strings.Join(parts[split:], "/")
		_, err = r.getJSON(ctx, c.request(r), &raw)
		if !isNotFound(err) || split == min(len(parts), maxRefParts) {
			break
		}
	}
	if err == nil && json.Unmarshal(raw, &c.entries) != nil && json.Unmarshal(raw, &c.file) != nil {
		return c, r.unreadable()
	}
	return c, err
}

func isNotFound(err error) bool { return err != nil && wire.AsError(err).Kind == wire.NotFound }

// readFile uses the API only where the raw host cannot serve: for a private repository, or behind a gateway.
func readFile(ctx context.Context, r *repository, rest []string) (Result, error) {
	if !r.private && r.Account.BaseURL == "" {
		return Result{}, ErrOrdinaryPage
	}
	return readFolder(ctx, r, rest)
}

func readFolder(ctx context.Context, r *repository, rest []string) (Result, error) {
	if len(rest) == 0 {
		if err := r.describe(ctx); err != nil {
			return Result{}, err
		}
	}
	c, err := r.contents(ctx, rest)
	switch {
	case err != nil && len(rest) > 0:
		return Result{}, err
	case c.file != nil && c.file.isSubmodule():
		c.entries = []githubEntry{*c.file}
	case c.file != nil:
		return r.file(ctx, c)
	case c.path == "":
		return r.frontPage(ctx, c, err)
	}
	d := r.newPage(strings.TrimPrefix(r.api, "/repos/")+"/"+unescape(c.path), labelled("At ", unescape(c.ref)),
		link("Repository", r.web))
	r.writeEntries(d, c)
	return d.page(), nil
}

// body gives a file's bytes. One over 1 MB comes with no content, and must be asked for again, raw.
func (r *repository) body(ctx context.Context, file githubEntry, again request) ([]byte, error) {
	if body, err := base64.StdEncoding.DecodeString(file.Content); err == nil && file.Encoding == "base64" {
		return body, nil
	}
	again.accept = "application/vnd.github.raw+json"
	reply, err := r.get(ctx, again)
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}

func (r *repository) file(ctx context.Context, c contents) (Result, error) {
	body, err := r.body(ctx, *c.file, c.request(r))
	if isLFSPointer(body) {
		return Result{}, r.lfsFailure(c)
	}
	return Result{File: &wire.Response{
		Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/plain"}}, URL: r.url, Body: body,
	}}, err
}

// frontPage is the repository's description, README and top folder. listErr is why the folder is missing.
func (r *repository) frontPage(ctx context.Context, c contents, listErr error) (Result, error) {
	if err := r.describe(ctx); err != nil {
		return Result{}, err
	}
	about := r.about
	readme, readmeErr := r.readme(ctx, c)
	if readmeErr != nil && !isNotFound(readmeErr) {
		return Result{}, readmeErr // the web page has it
	}
	d := r.newPage(cmp.Or(about.Name, strings.TrimPrefix(r.api, "/repos/")))
	d.block(markdown.EscapeParagraph(about.Description))
	d.block(joinFacts(when(about.Archived, "**Archived**"), when(about.Private, "Private"),
		markdown.Escape(about.Language),
		markdown.Escape(about.License.Name), count(about.Stars, "star"), labelled("last push ", date(about.Pushed.Time)),
		link(about.Homepage, about.Homepage), labelled("Topics: ", strings.Join(about.Topics, ", ")),
		link("Releases", r.web+"/releases")))
	if readme != "" {
		d.heading(2, "README", "readme", "readme-ov-file")
		d.markdown(readme)
	}
	c.ref = cmp.Or(c.ref, escapePath(about.Branch), "HEAD")
	d.heading(2, labelled("Files at ", unescape(c.ref)), "files")
	switch {
	case isNotFound(listErr):
		d.block("The repository is empty.")
	case listErr != nil:
		d.missing("The list of files is missing. %v", listErr)
	default:
		r.writeEntries(d, c)
	}
	return d.page(), nil
}

// readme is the README as direct would read that file, whatever its format, so that its links lead into the repository.
func (r *repository) readme(ctx context.Context, c contents) (string, error) {
	var file githubEntry
	ask := request{path: r.api + "/readme", query: c.query()}
	if _, err := r.getJSON(ctx, ask, &file); err != nil {
		return "", err
	}
	body, err := r.body(ctx, file, ask)
	if err != nil {
		return "", err
	}
	root := r.web + "/blob/" + cmp.Or(c.ref, escapePath(r.about.Branch), "HEAD")
	address, err := url.Parse(root + "/" + escapePath(cmp.Or(file.Path, "README.md")))
	if err != nil {
		return "", r.unreadable()
	}
	read, err := r.Extract(ctx, extract.Source{URL: address, Root: root, ContentType: "text/plain", Body: body})
	if err == nil && read.MediaType == "text/plain" && markdown.FirstBlock(read.Text).Kind != markdown.Fenced {
		return fenced("", read.Text), nil
	}
	return read.Text, ctx.Err() // an empty or binary README is as good as none
}

func (r *repository) writeEntries(d *pageWriter, c contents) {
	var folders, files []string
	for _, entry := range c.entries {
		line := markdown.Bullet + entry.line(r.web, c.ref)
		if entry.Type == "dir" || entry.isSubmodule() {
			folders = append(folders, line)
		} else {
			files = append(files, line)
		}
	}
	lines := slices.Concat(folders, files)
	d.block(strings.Join(lines, "\n"))
	if len(lines) >= maxFolderEntries {
		d.missingRest("files", len(lines), 0, nil)
	}
}

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }
