// Package programs finds and runs the programs that forage uses where they are installed, and never requires.
package programs

import (
	"os/exec"
	"path/filepath"
	"runtime"

	"forage/providers/wire"
	"forage/settings"
)

// Program is one that the user may have installed.
type Program string

const (
	Chromium  Program = "Chromium"
	PDFToPPM  Program = "pdftoppm"
	Tesseract Program = "tesseract"
)

// ChromeVariable names the browser to use, in place of the one that would be found.
const ChromeVariable = "FORAGE_CHROME"

// All lists the programs.
func All() []Program { return []Program{Chromium, PDFToPPM, Tesseract} }

// Purpose says what forage does with the program.
func (p Program) Purpose() string {
	switch p {
	case Chromium:
		return "Reads pages that are built by scripts, and draws SVG pictures."
	case PDFToPPM:
		return "Shows a page of a PDF as a picture, and draws scanned pages for tesseract."
	}
	return "Reads the text of scanned pages, with pdftoppm."
}

// Install names the program and the usual way to get it on this system, to follow the word "install".
func (p Program) Install() string {
	ways := map[Program]map[string]string{
		Chromium: {
			"linux": "apt install chromium", "darwin": "brew install --cask google-chrome",
			"windows": "winget install Google.Chrome",
		},
		PDFToPPM: {
			"linux": "apt install poppler-utils", "darwin": "brew install poppler", "windows": "scoop install poppler",
		},
		Tesseract: {
			"linux": "apt install tesseract-ocr", "darwin": "brew install tesseract", "windows": "scoop install tesseract",
		},
	}
	name := string(p)
	if p == Chromium {
		name = "Chromium or Chrome"
	}
	if way := ways[p][runtime.GOOS]; way != "" {
		return name + " (`" + way + "`)"
	}
	return name
}

// Find gives the program's absolute path. Its error is a *wire.Error that says what to install.
// It looks anew each time, so that a program installed meanwhile is used.
func (p Program) Find(env settings.Env) (string, error) {
	if named := env.Get(ChromeVariable); p == Chromium && named != "" {
		if path := search(env, []string{env.ExpandHome(named)}, nil); path != "" {
			return path, nil
		}
		return "", wire.Fail(wire.Schema,
			"%s names %s, which is not a program. Set it to the full path of Chromium or Chrome.", ChromeVariable, named)
	}
	names := []string{string(p)}
	if p == Chromium {
		names = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	}
	if path := search(env, names, p.usualPlaces(env, runtime.GOOS)); path != "" {
		return path, nil
	}
	return "", wire.Fail(wire.Unknown, "%s was not found. Install %s.", p, p.Install())
}

// search tries each name on the PATH, and then each place.
func search(env settings.Env, names, places []string) string {
	var paths []string
	for _, name := range names {
		if filepath.Base(name) != name {
			paths = append(paths, name)
			continue
		}
		for _, folder := range filepath.SplitList(env.Get("PATH")) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	for _, path := range append(paths, places...) {
		// A relative path could name a file of the cloned folder that forage runs in.
		if !filepath.IsAbs(path) {
			continue
		}
		if found, err := exec.LookPath(path); err == nil {
			return found
		}
	}
	return ""
}

// usualPlaces are where installers put the program without adding it to the PATH, or to that of a desktop app.
func (p Program) usualPlaces(env settings.Env, goos string) (places []string) {
	add := func(folders []string, files ...string) {
		for _, file := range files {
			for _, folder := range folders {
				places = append(places, filepath.Join(folder, filepath.FromSlash(file)))
			}
		}
	}
	windowsFolders := []string{env.Get("ProgramFiles"), env.Get("ProgramFiles(x86)"), env.Get("LocalAppData")}
	switch {
	case goos == "windows" && p == Chromium:
		add(windowsFolders, "Chromium/Application/chrome.exe", "Google/Chrome/Application/chrome.exe")
	case goos == "windows" && p == Tesseract:
		add(windowsFolders, "Tesseract-OCR/tesseract.exe", "Programs/Tesseract-OCR/tesseract.exe")
	case goos == "darwin" && p == Chromium:
		add([]string{"/Applications", env.ExpandHome("~/Applications")},
			"Chromium.app/Contents/MacOS/Chromium", "Google Chrome.app/Contents/MacOS/Google Chrome")
	case goos == "darwin":
		add([]string{"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"}, string(p))
	case goos == "linux" && p == Chromium:
		places = []string{"/snap/bin/chromium", "/opt/google/chrome/chrome"}
	}
	return places
}
