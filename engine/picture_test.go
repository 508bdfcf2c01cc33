package engine

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

func TestAFigureFollowsItsPagesAddressRules(t *testing.T) {
	home := t.TempDir()
	e := New(settings.NewEnv([]string{"HOME=" + home, "FORAGE_KEYRING=off"}))
	defer e.Close()
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 40, 20)))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(file.Bytes())
	}))
	defer site.Close()
	if err := os.WriteFile(filepath.Join(home, "a.png"), file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	local := providers.FileURL(filepath.Join(home, "a.png")).String()
	for name, c := range map[string]struct {
		caller           Caller
		request          PictureRequest
		private, isLocal bool
	}{
		"typed":          {request: PictureRequest{Origin: Typed}, private: true, isLocal: true},
		"chosen":         {private: true},
		"a web result":   {request: PictureRequest{Origin: WebResult}},
		"an agent":       {caller: Caller{Agent: true}, request: PictureRequest{Origin: Typed}},
		"a public page":  {request: PictureRequest{Origin: Typed, On: &providers.Page{URL: "https://go.dev/"}}},
		"a signed-in":    {request: PictureRequest{On: &providers.Page{URL: "https://go.dev/", Audience: wire.SignedIn}}},
		"a pipe":         {request: PictureRequest{On: &providers.Page{URL: "stdin", Audience: wire.LocalFile}}},
		"a private page": {request: PictureRequest{On: &providers.Page{URL: site.URL}}, private: true},
		"a file":         {request: PictureRequest{On: &providers.Page{URL: "file:///a.md"}}, private: true, isLocal: true},
	} {
		for address, allowed := range map[string]bool{site.URL: c.private, local: c.isLocal} {
			c.request.URL, c.request.Box = address, image.Pt(10, 10)
			got, err := e.Picture(t.Context(), c.caller, c.request)
			switch {
			case allowed && (err != nil || got.Image.Bounds().Size() != image.Pt(10, 5) || got.Size != image.Pt(40, 20)):
				t.Errorf("%s, %.30s: %v, %v", name, address, got.Size, err)
			case !allowed && (err == nil || wire.AsError(err).Kind != wire.Refused):
				t.Errorf("%s, %.30s was not refused: %v", name, address, err)
			}
		}
	}
	report, err := e.Fetch(t.Context(), Caller{}, FetchRequest{URL: site.URL + "/a.png"}, nil)
	want := "![a.png](" + site.URL + "/a.png)\n\nPNG picture, 40 × 20 pixels, "
	if err != nil || !strings.HasPrefix(report.Outcomes[0].Value.Text, want) {
		t.Errorf("the image as a page: %+v, %v", report.Outcomes, err)
	}
}
