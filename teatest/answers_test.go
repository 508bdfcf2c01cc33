package teatest

import (
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"forage/engine/meaning/meaningtest"
	"forage/providers/markdown"
	"forage/teatest/fake"
)

// question is model-labelled. A "keyword" one uses its page's terms, a "paraphrase" avoids them, and a "mixed" one has
// a few. An "absent" one is on the page's subject but not answered there; an "absent name" is a name that it lacks.
type question struct {
	Page, Question, Style string
	// Evidence is words of the passage that answers it.
	Evidence string
	// HeldOut questions are on pages that no weight or synonym was tuned on.
	HeldOut bool
}

var allQuestions = flag.Bool("all-questions", false, "ask the model every held-out question, not one in ten")

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

func holdsWords(reply, evidence string) bool {
	words := func(text string) string {
		return " " + strings.Join(wordPattern.FindAllString(strings.ToLower(strings.ReplaceAll(text, `\_`, "_")), -1), " ") +
			" "
	}
	return strings.Contains(words(markdown.Parse(reply).WithoutLinks()), words(evidence))
}

// answerScore sums, and then averages, how replies served their questions.
type answerScore struct{ asked, holds, first, weak, bytes float64 }

func (s *answerScore) add(q question, result toolResult) {
	count := func(sum *float64, is bool) {
		if is {
			*sum++
		}
	}
	text := result.text()
	upToSecond, _, _ := strings.Cut(text, "**Match 2: ")
	count(&s.holds, q.Evidence != "" && holdsWords(text[:min(len(text), 4000)], q.Evidence))
	count(&s.first, q.Evidence != "" && strings.Contains(text, "**Match 1: ") && holdsWords(upToSecond, q.Evidence))
	count(&s.weak, result.detail("weak") == true)
	s.asked, s.bytes = s.asked+1, s.bytes+float64(len(text))
}

func (s answerScore) mean() answerScore {
	return answerScore{s.asked, s.holds / s.asked, s.first / s.asked, s.weak / s.asked, s.bytes / s.asked}
}

func serveManuals(t testing.TB) (url string) {
	need(t, pythonLibrary, postgresManual)
	server := httptest.NewServer(http.FileServer(http.Dir("/usr/share/doc")))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func TestMeasureAnswersByWords(t *testing.T) {
	measures(t)
	t.Parallel()
	measureAnswers(t, newWorld(t), 1, map[string]func(answerScore) bool{
		"fetch keyword":     func(s answerScore) bool { return s.holds >= 0.95 && s.bytes <= 2000 && s.weak <= 0.15 },
		"fetch paraphrase":  func(s answerScore) bool { return s.holds >= 0.45 },
		"fetch absent":      func(s answerScore) bool { return s.weak >= 0.90 },
		"fetch absent name": func(s answerScore) bool { return s.weak >= 0.85 && s.bytes <= 1500 },
		"search keyword":    func(s answerScore) bool { return s.holds >= 0.93 && s.bytes <= 2500 },
	})
}

func TestMeasureAnswersByMeaning(t *testing.T) {
	measures(t)
	w, step := newWorld(t), 10
	if *allQuestions {
		step = 1
	}
	w.setenv("FORAGE_MODEL_DIR=" + meaningtest.Dir(t))
	measureAnswers(t, w, step, map[string]func(answerScore) bool{
		"fetch keyword":     func(s answerScore) bool { return s.holds >= 0.95 && s.bytes <= 2500 },
		"fetch paraphrase":  func(s answerScore) bool { return s.holds >= 0.70 && s.weak <= 0.35 },
		"fetch absent":      func(s answerScore) bool { return s.weak >= 0.25 },
		"search paraphrase": func(s answerScore) bool { return s.holds >= 0.55 },
	})
}

// measureAnswers asks one in step of each style's held-out questions: of its own page, and of a search in which that
// page is third among five of its manual.
func measureAnswers(t *testing.T, w *world, step int, floors map[string]func(answerScore) bool) {
	site := serveManuals(t)
	w.setenv(allowLoopback)
	var questions []question
	if err := json.Unmarshal([]byte(w.read(packageDir+"/testdata/questions.json")), &questions); err != nil {
		t.Fatal(err)
	}
	r, sums, seen := w.resident(), map[string]*answerScore{}, map[string]int{}
	score := func(tool string, q question, arguments object) {
		arguments["find"] = q.Question
		result, names := r.call(tool, arguments), []string{tool + " " + q.Style}
		if tool == "fetch" && q.Style == "paraphrase" && strings.Contains(result.text(), "Closest by meaning") {
			names = append(names, "fetch paraphrase, said to be closest")
		}
		for _, name := range names {
			if sums[name] == nil {
				sums[name] = &answerScore{}
			}
			sums[name].add(q, result)
		}
	}
	for _, q := range slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return !q.HeldOut }) {
		seen[q.Style]++
		if (seen[q.Style]-1)%step != 0 {
			continue
		}
		score("fetch", q, object{"url": site + q.Page, "providers": "direct"})
		if q.Style == "keyword" || q.Style == "paraphrase" {
			w.web.SetHits(resultsAround(site, q.Page, questions)...)
			score("search", q, object{"query": q.Page, "providers": "tavily"})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		s, report := sums[name].mean(), t.Logf
		if floor := floors[name]; floor != nil && !floor(s) {
			report = t.Errorf
		}
		report("%s, %.0f questions: holds %.2f, first %.2f, weak %.2f, %.0f bytes", name, s.asked, s.holds, s.first, s.weak,
			s.bytes)
	}
}

func resultsAround(site, page string, questions []question) (hits []fake.Hit) {
	var pages []string
	manual, _, _ := strings.Cut(page, "/")
	for _, q := range questions {
		if strings.HasPrefix(q.Page, manual) && !slices.Contains(pages, q.Page) {
			pages = append(pages, q.Page)
		}
	}
	for i := range 5 {
		at := (slices.Index(pages, page) + len(pages) + i - 2) % len(pages)
		hits = append(hits, fake.Hit{Title: "A manual", URL: site + pages[at]})
	}
	return hits
}

// BenchmarkFetchInOwnWords is a whole process, which reads a long page, loads the model and ranks by meaning.
func BenchmarkFetchInOwnWords(b *testing.B) {
	w, site := newWorld(b), serveManuals(b)
	w.setenv(allowLoopback, "FORAGE_MODEL_DIR="+meaningtest.Dir(b))
	arguments := object{
		"url": site + "python3.11/html/library/subprocess.html", "providers": "direct",
		"find": "Why does my script freeze when the other program prints a lot?",
	}
	for b.Loop() {
		contains(b, w.tool("fetch", arguments).text(), "Closest by meaning", "deadlock")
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
