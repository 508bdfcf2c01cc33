package sites

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"forage/providers/wire"
)

var github = Reader{
	Name: "github", Label: "GitHub", origin: "https://api.github.com",
	matches:   func(address *url.URL) bool { return githubView(address) != nil },
	read:      readGitHub,
	header:    http.Header{"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {"2022-11-28"}},
	authorize: authorizeGitHub, classify: classifyGitHub, limited: githubLimit,
}

const githubRawHost = "raw.githubusercontent.com"

// githubSections are the first parts of a path that name no owner.
var githubSections = strings.Fields(
	`about account advisories apps codespaces collections contact copilot customer-stories enterprise enterprises
	events explore features issues login marketplace new notifications organizations orgs pricing pulls readme ` +
		`resources search security
	settings site solutions sponsors stars topics trending user-attachments users`)

// A view reads one kind of a repository's pages. rest is the path after the kind's own name.
type view func(ctx context.Context, r *repository, rest []string) (Result, error)

// githubView returns the view for a URL, or nil.
func githubView(address *url.URL) view {
	parts := segmentsOf(address)
	if hostOf(address) != "github.com" || len(parts) < 2 || slices.Contains(githubSections, strings.ToLower(parts[0])) ||
		slices.ContainsFunc(parts, isDotSegment) {
		return nil
	}
	if len(parts) == 2 {
		return readFolder
	}
	switch kind, rest := parts[2], parts[3:]; {
	case kind == "tree" && len(rest) > 0:
		return readFolder
	case kind == "blob" && len(rest) > 1:
		return readFile
	case kind == "issues" && len(rest) == 1 && isNumber(rest[0]):
		return readIssue
	case kind == "pull" && len(rest) > 0 && isNumber(rest[0]) &&
		(len(rest) == 1 || len(rest) == 2 && (rest[1] == "files" || rest[1] == "changes")):
		return readPull
	case kind == "releases" &&
		(len(rest) == 0 || len(rest) == 1 && rest[0] == "latest" || len(rest) > 1 && rest[0] == "tag"):
		return readReleases
	}
	return nil
}

// isDotSegment reports a part that would lead an API path out of its repository, token and all.
func isDotSegment(escaped string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(unescape(escaped), func(r rune) bool { return r == '/' || r == '\\' }),
		func(part string) bool { return part == "." || part == ".." })
}

func unescape(escaped string) string {
	plain, _ := url.PathUnescape(escaped) // it came from url.URL.EscapedPath
	return plain
}

func readGitHub(ctx context.Context, s *session) (Result, error) {
	parts := segmentsOf(s.url)
	name := parts[0] + "/" + strings.TrimSuffix(parts[1], ".git")
	r := &repository{session: s, api: "/repos/" + name, web: "https://github.com/" + name}
	// With a token, only the repository's own record tells whether what follows is private.
	if s.Account.Key != "" {
		// Until it does, no hosted provider may see the URL. Reporting progress keeps auto from starting one.
		if s.Progress != nil {
			s.Progress("Asking GitHub about the repository")
		}
		if err := r.describe(ctx); err != nil {
			s.Policy.Learn(s.url.Hostname(), wire.SignedIn)
			return Result{}, err
		}
	}
	page, err := githubView(s.url)(ctx, r, parts[min(3, len(parts)):])
	if r.private && err != nil {
		return Result{}, Final(err) // the web page would only say 404
	}
	if r.private {
		page.Audience = wire.SignedIn
	}
	return page, err
}

// RepositoryRoot is the URL at which links that start with a slash begin, in a file on GitHub.
// It is empty for any other page.
func RepositoryRoot(page *url.URL) string {
	if _, isFile := RawGitHubFile(page); !isFile {
		return ""
	}
	return "https://github.com" + strings.Join(strings.Split(page.EscapedPath(), "/")[:5], "/")
}

// RawGitHubFile turns GitHub's viewer for a file into the file itself, which costs none of the API's requests.
func RawGitHubFile(page *url.URL) (address string, isFile bool) {
	parts := strings.SplitN(page.EscapedPath(), "/", 5) // "", owner, repository, "blob", ref and path
	if hostOf(page) != "github.com" || len(parts) < 5 || parts[3] != "blob" {
		return page.String(), false
	}
	return "https://" + githubRawHost + "/" + parts[1] + "/" + parts[2] + "/" + parts[4], true
}
