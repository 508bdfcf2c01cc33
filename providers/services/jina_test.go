package services_test

import (
	"fmt"
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/markdown"
	"forage/teatest/fake"
)

func TestJinasPlainTextIsNotTakenForMarkdown(t *testing.T) {
	prose := strings.Repeat("High water is at six.\n", 1000)
	huge := fake.HostedPage{Text: "## Tides\n\n" + prose, Plain: "Tides\n\n# read the gauge\nlevels[0](now)\n" + prose}
	s := startKeyless(t, "jina")
	s.SetPage(tidesURL, huge)
	page, err := s.fetch(t.Context())
	notes := fmt.Sprint(page.Notes)
	if err != nil || page.Text != huge.Plain || page.Format() != markdown.FormatPlain ||
		!strings.Contains(notes, "keys set jina") {
		t.Errorf("without a key: type %q, notes %s, %v", page.ContentType, notes, err)
	}

	s = start(t, "jina")
	for _, row := range []struct {
		url, text string
		plain     bool
	}{
		{tidesURL, huge.Text, false},
		{tidesURL, "Tides\n=====\n\n" + prose, false},
		{tidesURL, prose + "[Next](https://example.org/next)", false},
		{tidesURL, prose + "```\nread()\n```", false},
		{tidesURL, "High water is at six.", false},
		{"https://example.org/tides.pdf", prose, false},
		{"https://example.org/tides.html", prose, true},
	} {
		s.SetPage(row.url, fake.HostedPage{Text: row.text})
		page, err := s.Fetch(t.Context(), s.access, providers.Target{URL: parse(row.url)})
		if err != nil || (page.Format() == markdown.FormatPlain) != row.plain || (page.Notes != nil) != row.plain ||
			strings.Contains(fmt.Sprint(page.Notes), "keys set") {
			t.Errorf("%s, %.20q: type %q, notes %q, %v", row.url, row.text, page.ContentType, page.Notes, err)
		}
	}
}

func TestJinasWarningsOnAShortPageBecomeNotes(t *testing.T) {
	s := startKeyless(t, "jina")
	for warning, want := range map[string]string{
		"This page maybe requiring CAPTCHA. " +
			fake.RawText: "[Jina found little text, and may have met a CAPTCHA in place of the page.]",
		"This is a cached snapshot. " + fake.RawText:           "[This is a copy that Jina stored earlier.]",
		"This page maybe not yet fully loaded." + fake.RawText: "[The page may not have finished loading.]",
		"": "[]",
	} {
		s.SetPage(tidesURL, fake.HostedPage{Text: "One moment.", Warning: warning})
		if page, err := s.fetch(t.Context()); err != nil || fmt.Sprint(page.Notes) != want {
			t.Errorf("%q gave %q, %v", warning, page.Notes, err)
		}
	}
}
