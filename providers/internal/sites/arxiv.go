package sites

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// arXiv's export API stalls and throttles, so this reads the tags of the abstract's own page.
var arxiv = Reader{
	Name: "arxiv", Label: "arXiv", origin: "https://arxiv.org",
	matches: func(address *url.URL) bool {
		view, id := arxivPaper(address)
		return hostOf(address) == "arxiv.org" && id != "" && (view == "abs" || view == "html" || view == "pdf")
	},
	read:   readArxiv,
	header: http.Header{"Accept": {"text/html"}},
}

// arxivPaper reads /VIEW/2512.16245v2 and /VIEW/archive/0701001.
func arxivPaper(address *url.URL) (view, id string) {
	parts := segmentsOf(address)
	if len(parts) != 2 && (len(parts) != 3 || strings.ContainsAny(parts[1], "0123456789")) {
		return "", ""
	}
	return parts[0], strings.Join(parts[1:], "/")
}

func readArxiv(ctx context.Context, s *session) (Result, error) {
	view, id := arxivPaper(s.url)
	if view != "abs" {
		return readArxivFullText(ctx, s, view, id)
	}
	reply, err := s.get(ctx, request{path: "/abs/" + id})
	if err != nil {
		return Result{}, err
	}
	var (
		tags     = map[string]string{}
		authors  []string
		fullText = link("Full text (PDF)", "https://arxiv.org/pdf/"+id)
	)
	startTags(reply.Body, func(name string, attributes map[string]string) bool {
		switch content := attributes["content"]; {
		case name == "meta" && attributes["name"] == "citation_author":
			surname, given, _ := strings.Cut(content, ", ")
			authors = append(authors, strings.TrimSpace(given+" "+surname))
		case name == "meta":
			tags[attributes["name"]] = content
		case name == "a" && attributes["id"] == "latexml-download-link":
			if target, err := s.url.Parse(attributes["href"]); err == nil {
				fullText = link("Full text (HTML)", target.String())
			}
		}
		return true
	})
	if tags["citation_title"] == "" || tags["citation_abstract"] == "" {
		return Result{}, s.unreadable()
	}
	d := s.newPage(tags["citation_title"], labelled("arXiv:", tags["citation_arxiv_id"]),
		arxivDates(tags), labelled("DOI ", tags["citation_doi"]))
	d.block(labelled("By ", strings.Join(authors, ", ")))
	d.block(fullText)
	d.heading(2, "Abstract", "abstract")
	d.markdown(clean.Line(tags["citation_abstract"])) // not escaped, since its TeX must stay as it is
	return d.page(), nil
}

// arxivDates dates the version shown. citation_date is always that of version 1, and may be absent.
func arxivDates(tags map[string]string) string {
	first := strings.ReplaceAll(tags["citation_date"], "/", "-")
	shown := strings.ReplaceAll(tags["citation_online_date"], "/", "-")
	if first == shown {
		return markdown.Escape(shown)
	}
	return joinFacts(labelled("this version ", shown), labelled("first submitted ", first))
}

// readArxivFullText gives the PDF for a paper that has no HTML, where a 404 would say that it is gone.
func readArxivFullText(ctx context.Context, s *session, view, id string) (Result, error) {
	origin, policy := s.endpoint()
	file, err := s.Download(ctx, policy, origin+"/"+view+"/"+id)
	if view == "html" && isNotFound(err) {
		s.notes = append(s.notes, "arXiv has no HTML of this paper, so this is its PDF.")
		file, err = s.Download(ctx, policy, origin+"/pdf/"+id)
	}
	if err != nil {
		return Result{}, Final(err)
	}
	// Its relative links are arXiv's, also when it came from a mirror.
	if path, fromOrigin := strings.CutPrefix(file.URL.String(), origin); fromOrigin {
		file.URL, err = s.url.Parse(path)
	}
	return Result{File: file, Audience: file.Audience}, err
}
