//go:build unix

package programs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers/wire"
	"forage/settings"
)

func script(t *testing.T, folder, name, body string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFind(t *testing.T) {
	here, bin := t.TempDir(), t.TempDir()
	t.Chdir(here)
	script(t, here, "google-chrome", "")
	chrome, other := script(t, bin, "google-chrome", ""), script(t, bin, "other", "")
	for _, c := range []struct{ variable, want string }{
		{"", chrome}, {other, other}, {"other", other}, {"./google-chrome", ""}, {bin, ""}, {"absent", ""},
	} {
		path, err := Chromium.Find(settings.NewEnv([]string{"PATH=.::" + bin, "FORAGE_CHROME=" + c.variable}))
		if path != c.want || c.want == "" && !strings.Contains(err.Error(), "FORAGE_CHROME") {
			t.Errorf("FORAGE_CHROME=%s: found %q, %v; want %q", c.variable, path, err, c.want)
		}
	}
	if _, err := PDFToPPM.Find(settings.NewEnv([]string{"PATH=" + bin})); !strings.Contains(err.Error(), "poppler") {
		t.Errorf("the failure does not say what to install: %v", err)
	}
}

func TestUsualPlaces(t *testing.T) {
	env := settings.NewEnv([]string{"HOME=/u", "ProgramFiles=/pf"})
	for goos, want := range map[string]string{
		"darwin":  "/u/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"windows": "/pf/Google/Chrome/Application/chrome.exe",
	} {
		if places := Chromium.usualPlaces(env, goos); !slices.Contains(places, want) {
			t.Errorf("%s: %q lacks %q", goos, places, want)
		}
	}
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		body, want string
		timeout    time.Duration
		kind       wire.Kind
	}{
		{`read -r line; echo "$1|$A|$line"`, "$(id); *|b|in\n", time.Minute, ""},
		{`while :; do echo more and more; done`, "more than the limit", time.Minute, wire.Refused},
		{`while :; do :; done`, "within the limit of 0.05 s", 50 * time.Millisecond, wire.Timeout},
		{`echo first >&2; echo Bad page. >&2; exit 3`, "tesseract failed (Bad page).", time.Minute, wire.Unknown},
	} {
		bin := t.TempDir()
		script(t, bin, "tesseract", c.body)
		env := settings.NewEnv([]string{"PATH=" + bin})
		command := Command{
			Args: []string{"$(id); *"}, Variables: []string{"A=b"}, Input: []byte("in\n"), Timeout: c.timeout, MaxOutput: 100,
		}
		output, err := Tesseract.Run(t.Context(), env, command)
		failure := wire.AsError(err)
		switch {
		case c.kind == "" && string(output) != c.want:
			t.Errorf("%s: got %q, %v", c.body, output, err)
		case c.kind != "" && (failure == nil || failure.Kind != c.kind || !strings.Contains(failure.Message, c.want)):
			t.Errorf("%s: got %v", c.body, err)
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Tesseract.Run(cancelled, env, command); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: got %v", err)
		}
	}
}
