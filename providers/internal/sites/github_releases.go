package sites

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"forage/providers/markdown"

	"github.com/dustin/go-humanize"
)

type githubRelease struct {
	Tag               string `json:"tag_name"`
	Name, Body        string
	Draft, Prerelease bool
	Author            githubUser
	Published         timestamp `json:"published_at"`
	Assets            []struct {
		Name string
		Size uint64
		URL  string `json:"browser_download_url"`
	}
}

func readReleases(ctx context.Context, r *repository, rest []string) (Result, error) {
	name := strings.TrimPrefix(r.api, "/repos/")
	if len(rest) == 0 {
		return listReleases(ctx, r, name)
	}
	path := "/releases/latest"
	if rest[0] == "tag" {
		path = "/releases/tags/" + strings.Join(rest[1:], "/")
	}
	var release githubRelease
	if _, err := r.getJSON(ctx, request{path: r.api + path}, &release); err != nil {
		return Result{}, err
	}
	if release.Tag == "" || release.Draft {
		return Result{}, r.unreadable()
	}
	d := r.newPage(name+" "+release.Tag, link("All releases", r.web+"/releases"))
	release.write(d)
	var assets []string
	for _, asset := range release.Assets {
		assets = append(assets, markdown.Bullet+
			fmt.Sprintf("%s (%s)", link(asset.Name, asset.URL), humanize.IBytes(asset.Size)))
	}
	if len(assets) > 0 {
		d.heading(2, "Assets", "assets")
		d.block(strings.Join(assets, "\n"))
	}
	return d.page(), nil
}

func listReleases(ctx context.Context, r *repository, name string) (Result, error) {
	const sitePageSize = 10 // so that ?page= means what it does on the site
	query := url.Values{"per_page": {strconv.Itoa(sitePageSize)}}
	page, _ := strconv.Atoi(r.url.Query().Get("page"))
	page = max(page, 1)
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	var releases []githubRelease
	reply, err := r.getJSON(ctx, request{path: r.api + "/releases", query: query}, &releases)
	if err != nil {
		return Result{}, err
	}
	d := r.newPage("Releases of "+name, link("Repository", r.web))
	for _, release := range releases {
		// A token also shows drafts, which are no part of a public repository.
		if !release.Draft {
			release.write(d)
			d.block(when(len(release.Assets) > 0,
				link(count(len(release.Assets), "asset"), r.web+"/releases/tag/"+escapePath(release.Tag))))
		}
	}
	if len(releases) == 0 {
		d.block("There are no releases here. A tag that has no release is not listed.")
	}
	if hasNextPage(reply) || reply.Header.Get("Link") == "" && len(releases) == sitePageSize {
		d.block(link("Older releases", fmt.Sprint(r.web, "/releases?page=", page+1)))
	}
	return d.page(), nil
}

func (release githubRelease) write(d *pageWriter) {
	name := cmp.Or(strings.TrimSpace(release.Name), release.Tag)
	d.heading(2, joinFacts(markdown.Escape(name), when(!strings.Contains(name, release.Tag), markdown.Escape(release.Tag)),
		when(release.Prerelease, "pre-release"), labelled("by ", release.Author.Login),
		date(release.Published.Time)), release.Tag)
	d.markdown(release.Body)
}
