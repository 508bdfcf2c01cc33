package teatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"forage/providers/markdown"
	"forage/teatest/fake"
)

// question is model-labelled. A keyword one uses its page's terms, and a paraphrase avoids them.
type question struct {
	Page, Question, Style string
	// Evidence is words of the passage that answers it.
	Evidence string
	// HeldOut questions are on other pages, and were written after the ranking's weights and synonyms were fixed.
	HeldOut bool
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

func holdsWords(reply, evidence string) bool {
	words := func(text string) string {
		return " " + strings.Join(wordPattern.FindAllString(strings.ToLower(strings.ReplaceAll(text, `\_`, "_")), -1), " ") +
			" "
	}
	return strings.Contains(words(markdown.Parse(reply).WithoutLinks()), words(evidence))
}

// answerScore sums, and then averages, how replies served their questions.
type answerScore struct{ asked, holds, early, weak, holdsOrWeak, bytes float64 }

func (s *answerScore) add(q question, result toolResult) {
	count := func(sum *float64, is bool) {
		if is {
			*sum++
		}
	}
	text, weak := result.text(), result.detail("weak") == true
	holds := holdsWords(text, q.Evidence)
	count(&s.holds, holds)
	count(&s.early, holdsWords(text[:min(len(text), 4000)], q.Evidence))
	count(&s.weak, weak)
	count(&s.holdsOrWeak, holds || weak)
	s.asked, s.bytes = s.asked+1, s.bytes+float64(len(text))
}

func (s answerScore) mean() answerScore {
	return answerScore{
		s.asked, s.holds / s.asked, s.early / s.asked, s.weak / s.asked, s.holdsOrWeak / s.asked, s.bytes / s.asked,
	}
}

func serveManuals(t testing.TB) (url string) {
	need(t, pythonLibrary, postgresManual)
	server := httptest.NewServer(http.FileServer(http.Dir("/usr/share/doc")))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// TestMeasureAnswers asks each question of its own page, and of a search in which that page is third among five.
func TestMeasureAnswers(t *testing.T) {
	measures(t)
	t.Parallel()
	w, site := newWorld(t), serveManuals(t)
	w.setenv(allowLoopback)
	var (
		questions []question
		pages     []string
	)
	if err := json.Unmarshal([]byte(w.read(packageDir+"/testdata/questions.json")), &questions); err != nil {
		t.Fatal(err)
	}
	for _, q := range questions {
		pages = append(pages, q.Page)
	}
	pages = slices.Compact(pages)
	r, sums := w.resident(), map[string]*answerScore{}
	score := func(tool string, q question, arguments object) {
		name := fmt.Sprint(tool, " ", q.Style, map[bool]string{true: " held out", false: " tuning"}[q.HeldOut])
		if sums[name] == nil {
			sums[name] = &answerScore{}
		}
		arguments["find"] = q.Question
		sums[name].add(q, r.call(tool, arguments))
	}
	for _, q := range questions {
		score("fetch", q, object{"url": site + q.Page, "providers": "direct"})
		if q.HeldOut {
			var hits []fake.Hit
			for i := range 5 {
				hits = append(hits, fake.Hit{Title: "A manual", URL: site + pages[(slices.Index(pages, q.Page)+i-2)%len(pages)]})
			}
			w.web.SetHits(hits...)
			score("search", q, object{"query": q.Page, "providers": "tavily"})
		}
	}
	keyword := func(s answerScore) bool { return s.holds >= 0.97 && s.bytes <= 2500 && s.weak <= 0.10 }
	paraphrase := func(s answerScore) bool { return s.early >= 0.45 && s.holdsOrWeak >= 0.85 }
	for _, row := range []struct {
		name string
		good func(answerScore) bool
	}{
		{"fetch keyword tuning", keyword}, {"fetch keyword held out", keyword},
		{"fetch paraphrase tuning", paraphrase}, {"fetch paraphrase held out", paraphrase},
		{"search keyword held out", func(s answerScore) bool { return s.holds >= 0.95 && s.bytes <= 4000 }},
		{"search paraphrase held out", func(s answerScore) bool { return s.holdsOrWeak >= 0.85 }},
	} {
		s, report := sums[row.name].mean(), t.Logf
		if !row.good(s) {
			report = t.Errorf
		}
		report("%s, %.0f questions: holds %.2f, in 4,000 bytes %.2f, weak %.2f, holds or weak %.2f, %.0f bytes", row.name,
			s.asked, s.holds, s.early, s.weak, s.holdsOrWeak, s.bytes)
	}
}

func TestOperatorsAndIdentifiersAreFoundExactly(t *testing.T) {
	t.Parallel()
	w, site := newWorld(t), serveManuals(t)
	w.setenv(allowLoopback)
	r := w.resident()
	matches := func(page, find string) []string {
		return strings.Split(r.call("fetch", object{"url": site + page, "providers": "direct", "find": find}).text(),
			"**Match ")[1:]
	}
	for find, row := range map[string]string{"||": "Concatenates two", "?| operator": "Do any of the strings"} {
		first := matches("postgresql-doc-15/html/functions-json.html", find)[0]
		contains(t, first, "Table 9.46", "Description", row)
		excludes(t, first, "Do all of the strings")
	}
	found := matches("python3.11/html/library/os.html", "exist_ok")
	for _, match := range found {
		contains(t, strings.ReplaceAll(match, `\_`, "_"), "exist_ok")
	}
	contains(t, found[0], "os.makedirs(name", "FileExistsError")
}

func BenchmarkSearchWithFind(b *testing.B) {
	w, site := newWorld(b), serveManuals(b)
	w.setenv(allowLoopback)
	var hits []fake.Hit
	for _, name := range []string{"os", "stdtypes", "multiprocessing", "datetime", "unittest"} {
		// Real Markdown, cut to 100 KB.
		text := w.succeed("fetch", site+"python3.11/html/library/"+name+".html")
		url := w.web.Site.Serve("/"+name, "text/markdown", markdown.Cut(text, 100_000, len(text)))
		hits = append(hits, fake.Hit{Title: name, URL: w.public(url)}) // a private page is never cached
	}
	w.web.SetHits(hits...)
	r := w.resident()
	arguments := object{
		"query": "python", "providers": "tavily", "find": "what happens to a child process when the parent exits",
	}
	contains(b, r.call("search", arguments).text(), "5 read")
	for b.Loop() {
		r.call("search", arguments)
	}
}
