package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"forage/engine/crawl"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/direct"
	"forage/providers/wire"
)

// DefaultMaxPages bounds a collection until the person says otherwise.
const DefaultMaxPages = 5000

// KeepRequest asks for a site or a folder to be kept whole.
type KeepRequest struct {
	// Address is a URL or a folder's path, as typed.
	Address string
	// Name is empty to take one from the address.
	Name string
	CrawlOptions
}

// CrawlOptions are for one run. The rules among them are kept for later runs, and one that is left out stays as it was.
type CrawlOptions struct {
	Include, Exclude []string
	MaxPages         int
	FollowAll        *bool
	// Accept lets an update through even if it looks like an outage.
	Accept bool
}

func (o CrawlOptions) applyTo(rules library.Rules) library.Rules {
	isBlank := func(pattern string) bool { return strings.TrimSpace(pattern) == "" }
	if o.Include != nil {
		rules.Include = slices.DeleteFunc(slices.Clone(o.Include), isBlank)
	}
	if o.Exclude != nil {
		rules.Exclude = slices.DeleteFunc(slices.Clone(o.Exclude), isBlank)
	}
	if o.FollowAll != nil {
		rules.FollowAll = *o.FollowAll
	}
	rules.MaxPages = cmp.Or(o.MaxPages, rules.MaxPages)
	return rules
}

// CrawlReport is what keeping or updating a collection has done so far.
type CrawlReport = crawl.Report

// Keep makes a collection, or goes on with the one that has that address. No tool calls it.
// observe may be nil. After an error, the report's collection has an ID if anything was begun.
func (e *Engine) Keep(ctx context.Context, request KeepRequest, observe func(CrawlReport)) (CrawlReport, error) {
	request.Name = strings.TrimSpace(request.Name)
	if request.Name != "" && !collectionName.MatchString(request.Name) {
		return CrawlReport{}, Invalidf("%q cannot name a collection. "+
			"Give one word that starts with a letter, such as python-3.11.", clean.Cut(request.Name, 60))
	}
	all, err := e.library.Collections.List(ctx)
	if err != nil {
		return CrawlReport{}, err
	}
	job := crawl.Job{Observe: observe}
	root, err := e.locate(ctx, request.Address, &job)
	if err != nil {
		return CrawlReport{}, err
	}
	job.Collection = library.Collection{
		Name: cmp.Or(request.Name, freeName(root, all)), Root: root.String(), Rules: library.Rules{MaxPages: DefaultMaxPages},
	}
	for _, other := range all {
		switch sameName := strings.EqualFold(other.Name, request.Name); {
		case other.Root == root.String() && (sameName || request.Name == ""):
			job.Collection = other
		case sameName:
			return CrawlReport{}, Invalidf("%s is already the name of %s. Choose another with --name, or drop that one first.",
				other.Name, other.Source())
		}
	}
	report, err := e.crawl(ctx, job, request.CrawlOptions)
	if kept := report.Collection; err == nil && kept.Pages == 0 {
		_ = e.library.Collections.Drop(ctx, kept.ID, nil)
		report.Collection = library.Collection{}
		err = wire.Fail(wire.NotFound,
			"No page to keep was found under %s. Check the address, and any --include or --exclude: "+
				"the links on a page that they leave out are not followed.", root)
	}
	return report, err
}

// locate finds the folder that a typed address stands for, and gives the job its source.
func (e *Engine) locate(ctx context.Context, typed string, job *crawl.Job) (root *url.URL, err error) {
	if local, isLocal := e.FileURL(typed); isLocal {
		folder, err := url.Parse(local)
		if err != nil || !path.IsAbs(folder.Path) || folder.Host != "" && folder.Host != "localhost" {
			return nil, Invalidf("That is not the URL of a folder on this machine. Give its path.")
		}
		job.Source = crawl.Folder{}
		root, err = (crawl.Folder{}).Locate(ctx, folder)
		if err != nil {
			return nil, Invalid(err)
		}
		return root, nil
	}
	address, err := wire.ParseURL(typed)
	if err != nil {
		return nil, Invalid(err)
	}
	client, err := e.siteClient(ctx)
	if err != nil {
		return nil, err
	}
	web := crawl.NewWeb(client)
	job.Source = web
	root, job.Start, err = web.Locate(ctx, address)
	return root, err
}

// UpdateCollection checks every page again, or resumes a run that was stopped.
func (e *Engine) UpdateCollection(
	ctx context.Context, c library.Collection, options CrawlOptions, observe func(CrawlReport),
) (CrawlReport, error) {
	job := crawl.Job{Collection: c, Source: crawl.Folder{}, Observe: observe}
	if !providers.IsFileURL(c.Root) {
		client, err := e.siteClient(ctx)
		if err != nil {
			return CrawlReport{Collection: c}, err
		}
		if c.Audience.IsPublic() && c.Pages > 0 {
			client = client.FromPublicPage()
		}
		job.Source = crawl.NewWeb(client)
		if c.Pages == 0 {
			job.Start, _ = url.Parse(c.Root)
		}
	}
	return e.crawl(ctx, job, options)
}

func (e *Engine) siteClient(ctx context.Context) (direct.SiteClient, error) {
	setup, err := e.Setup()
	if err != nil {
		return direct.SiteClient{}, err
	}
	service, _ := setup.Service("direct")
	access, _, err := setup.access(ctx, service)
	client := direct.NewSiteClient(access, Caller{}.policy(setup.Config))
	client.Render = e.browser.Read
	return client, err
}

func (e *Engine) crawl(ctx context.Context, job crawl.Job, options CrawlOptions) (_ CrawlReport, err error) {
	job.Store, job.Accept, job.Collection.Rules = e.library.Services, options.Accept, options.applyTo(job.Collection.Rules)
	if job.Collection.ID == 0 {
		job.Collection, err = e.library.Collections.Add(ctx, job.Collection)
		if err != nil {
			return CrawlReport{}, err
		}
	}
	return job.Run(ctx)
}

// Collection finds one by its name, in any case.
func (e *Engine) Collection(ctx context.Context, name string) (library.Collection, error) {
	all, err := e.library.Collections.List(ctx)
	if c, found := collectionNamed(all, strings.TrimSpace(name)); found || err != nil {
		return c, err
	}
	if len(all) == 0 {
		return library.Collection{}, Invalidf("There is no collection yet. Make one with: forage library keep URL")
	}
	return library.Collection{}, Invalidf("There is no collection named %q. There are: %s.", clean.Cut(name, 60),
		strings.Join(collectionNames(all), ", "))
}

func collectionNamed(all []library.Collection, name string) (c library.Collection, found bool) {
	if at := slices.IndexFunc(all, func(c library.Collection) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
		return all[at], true
	}
	return c, false
}

func collectionNames(all []library.Collection) (names []string) {
	for _, c := range all {
		names = append(names, c.Name)
	}
	return names
}

// A name must read as a host, since it stands among the domains of a search.
var (
	collectionName = regexp.MustCompile(`^[A-Za-z](?:[\w.-]{0,38}\w)?$`)
	notInName      = regexp.MustCompile(`[^a-z0-9]+`)
)

// freeName is what people call the site (python for docs.python.org) or, if it has no public name, its folder.
func freeName(root *url.URL, taken []library.Collection) string {
	var candidates []string
	if site, err := publicsuffix.EffectiveTLDPlusOne(root.Hostname()); err == nil && !wire.PrivateHost(root.Hostname()) {
		label, _, _ := strings.Cut(site, ".")
		candidates = []string{label, label + "-" + path.Base(root.Path), label + root.Path}
	}
	for _, segment := range slices.Backward(strings.Split(root.Path, "/")) {
		if !slices.Contains([]string{"", "html", "doc", "docs", "en", "latest", "stable", "build", "_build"}, segment) {
			candidates = append(candidates, segment)
		}
	}
	candidates = append(candidates, "docs")
	for n := range len(taken) {
		candidates = append(candidates, fmt.Sprint("docs-", n+2))
	}
	for _, candidate := range candidates {
		name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(candidate), "-"), "-")
		if _, used := collectionNamed(taken, name); !used && collectionName.MatchString(name) {
			return name
		}
	}
	return "docs"
}

// KeptFolder is the folder that keeping a page's site would take.
func KeptFolder(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return crawl.FolderOf(u).String()
}
