package sites

import (
	"net/url"
	"strings"
	"testing"
)

func TestWhichReaderTakesAURL(t *testing.T) {
	for want, addresses := range map[string]string{
		"stackexchange": "stackoverflow.com/questions/1/a stackoverflow.com/q/1 pt.stackoverflow.com/a/2/3 " +
			"www.superuser.com/questions/1 cooking.meta.stackexchange.com/q/1 mathoverflow.net/q/1",
		"github": "github.com/o/r www.github.com/o/r.git github.com/o/r/?tab=readme github.com/o/r/tree/main " +
			"github.com/o/r/blob/main/a.go github.com/o/r/issues/1 " +
			"github.com/o/r/pull/1/files github.com/o/r/releases github.com/o/r/releases/latest github.com/o/r/releases/tag/a/b",
		"hackernews": "news.ycombinator.com/item?id=1&p=2",
		"discourse":  "a.org/t/slug/1 a.org/forum/t/slug/1/20 a.org/t/slug/1/last a.org/t/1/20",
		"arxiv":      "arxiv.org/abs/2512.16245v2 arxiv.org/abs/math.GT/0701001 arxiv.org/html/2512.16245",
		"": "stackoverflow.com/questions/tagged/go stackoverflow.com/users/1 notstackoverflow.com/q/1 " +
			"stackoverflow.com.a.org/q/1 chat.stackoverflow.com/q/1 " +
			"github.com/o github.com/topics/go github.com/o/r/issues github.com/o/r/pull/1.diff " +
			"github.com/o/r/releases/download/v1/a.zip github.com:8443/o/r " +
			"github.com/o/r/tree/main/../../../x/y github.com/o/r/tree/main/%2e%2e%2Fx gist.github.com/o/r " +
			"news.ycombinator.com/item?id=1/../2 news.ycombinator.com/newest " +
			"a.org/t/slug a.org/t/slug/1.json a.org/t/slug/1/edit reddit.com/r/a/comments/b1 arxiv.org/list/cs/new/1 " +
			"arxiv.org/html/2512.16245v1/x1.png",
	} {
		for address := range strings.FieldsSeq(addresses) {
			u, _ := url.Parse("https://" + address)
			var got string
			if reader := For(u); reader != nil {
				got = reader.Name
			}
			if got != want {
				t.Errorf("%s goes to %q, want %q", address, got, want)
			}
		}
	}
}

func TestStackExchangeSiteNames(t *testing.T) {
	for host, want := range map[string]string{
		"stackoverflow.com": "stackoverflow", "ru.stackoverflow.com": "ru.stackoverflow", "meta.stackexchange.com": "meta",
		"cooking.meta.stackexchange.com": "cooking.meta", "askubuntu.com": "askubuntu",
		"mathoverflow.net": "mathoverflow.net", "stackexchange.com": "",
	} {
		if got := StackExchangeSite(host); got != want {
			t.Errorf("%s is %q", host, got)
		}
	}
}

func TestGitHubFilesAreReadRaw(t *testing.T) {
	for page, want := range map[string]string{
		"https://github.com/o/r/blob/main/a%20b/c.go?plain=1": "https://raw.githubusercontent.com/o/r/main/a%20b/c.go",
		"https://github.com/o/r/tree/main/a":                  "https://github.com/o/r/tree/main/a",
		"https://site.example/o/r/blob/main/c.go":             "https://site.example/o/r/blob/main/c.go",
	} {
		address, _ := url.Parse(page)
		if got, changed := RawGitHubFile(address); got != want || changed != (page != want) {
			t.Errorf("%s became %s", page, got)
		}
	}
}
