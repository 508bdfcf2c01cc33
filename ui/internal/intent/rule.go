package intent

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

// asWords, before an address, makes words of it, as it does in a browser's address bar.
const asWords = "?"

var (
	pathStart = regexp.MustCompile(`^(?:/[^/*]|/$|(?:~|\.\.?)(?:[/\\]|$)|~\w+/|\$HOME/|[A-Za-z]:[/\\]|\\\\\w)`)
	// Any scheme counts, so that a database's address is refused and not searched for.
	urlStart = regexp.MustCompile(`^(?i)(?:[a-z][a-z0-9+.-]*:?//\S|https?:/|//\w|[^\s:@/]+:[^\s@/]+@\w)`)
	// A host on the user's own network. A short number after a name is more often a version: postgres:15.
	localHost = regexp.MustCompile(`^(?:[a-z][a-z0-9-]*:(?:[0-9]{4,5}$|[0-9]+/)|` +
		`[a-z0-9.-]+\.(?:lan|corp|internal|intranet|localhost|home\.arpa)$)`)
	// These end the names of both sites and code: logging.info, java.io, ASP.NET, threading.local.
	siteOrName = regexp.MustCompile(`^(?i)[\w-]+\.(?:io|net|info|app|local|home|test)$`)
)

// Of reads the text of a box that mostly takes words. A bare name, such as README.md or docs.rs, is a word there.
func Of(e *engine.Engine, typed string) Intent { return read(e, typed, false) }

// OfAddress reads the text of a box that mostly takes addresses, where a bare name may be a file's or a site's.
func OfAddress(e *engine.Engine, typed string) Intent { return read(e, typed, true) }

// AsWords is what to put in a box so that words which look like an address stay words.
func AsWords(e *engine.Engine, words string) string {
	if Of(e, words).Opens() {
		return asWords + words
	}
	return words
}

func read(e *engine.Engine, typed string, namesOpen bool) Intent {
	typed = strings.TrimSpace(typed)
	if rest, forced := strings.CutPrefix(typed, asWords); forced && read(e, rest, true).Opens() {
		return Intent{Kind: Words, Text: strings.TrimSpace(rest)}
	}
	if id, ok := library.ParseAddress(typed); ok {
		return stored(id)
	}
	text := wire.Unwrap(typed)
	switch {
	case typed == "":
		return Intent{}
	case isPath(e, text, namesOpen):
		return file(e, typed)
	case isURL(text, namesOpen):
		return page(typed)
	}
	return Intent{Kind: Words, Text: typed}
}

func isPath(e *engine.Engine, text string, namesOpen bool) bool {
	words := strings.Fields(text)
	if len(words) == 0 {
		return false
	}
	name, _, _ := strings.Cut(text, "#")
	nested := strings.ContainsAny(name, `/\`)
	info, err := os.Stat(e.Env().ExpandHome(name))
	switch {
	case err == nil && (nested || namesOpen && !info.IsDir()):
		return true
	case pathStart.MatchString(text), providers.IsFileURL(text) && strings.Contains(words[0], "/"):
		// Words may start with a path (/etc/hosts format), but hardly with one among the user's own files.
		return isOneAddress(words) || strings.HasPrefix(text, "~/") && !strings.HasPrefix(text, "~/.")
	case isURL(text, false), len(words) > 1 && !strings.Contains(words[0], "/"):
		return false
	case nested:
		_, inFolder := e.FileURL(text)
		return inFolder && isOneAddress(words) || len(words) == 1 && direct.IsDocument(name)
	}
	return namesOpen && direct.IsDocument(name)
}

func isURL(text string, namesOpen bool) bool {
	words := strings.Fields(text)
	switch {
	case len(words) == 0:
		return false
	case len(words) > 1:
		return strings.Contains(words[0], "/") && isURL(words[0], false) && isOneAddress(words) &&
			!strings.HasSuffix(text, "?")
	case siteOrName.MatchString(text):
		return namesOpen
	case urlStart.MatchString(text), localHost.MatchString(text), wire.LooksLikeURL(text):
		return true
	}
	return namesOpen && wire.LooksLikeURL(text+"/") && !wire.PrivateHost(text)
}

// isOneAddress tells an address with spaces in it from words that start with an address.
func isOneAddress(words []string) bool {
	rest := words[1:]
	if slices.ContainsFunc(rest, func(word string) bool { return pathStart.MatchString(word) || isURL(word, false) }) {
		return false
	}
	return len(rest) == 0 || strings.HasSuffix(words[0], `\`) || strings.Contains(rest[0], "/") ||
		direct.IsDocument(rest[len(rest)-1])
}
