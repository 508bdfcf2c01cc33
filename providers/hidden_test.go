package providers

import (
	"net/url"
	"testing"
)

func TestAServicesMarkdownLosesItsComments(t *testing.T) {
	p := Provider{Hosted: true, Fetcher: canned{page: Page{Text: "A\U000e0068\n\n<!-- page 2 -->\n\n`<!-- b -->`"}}}
	for full, want := range map[bool]string{false: "A\n\n`<!-- b -->`", true: "A\n\n[hidden: page 2]\n\n`<!-- b -->`"} {
		page, err := p.Fetch(t.Context(), Access{}, Target{URL: &url.URL{Scheme: "https", Host: "example.org"}, Full: full})
		if err != nil || page.Text != want {
			t.Errorf("got %q, %v", page.Text, err)
		}
	}
}
