package settings

import (
	"fmt"
	"slices"
	"strings"

	"forage/settings/internal/jsonfile"
)

// The keys of the general file that Set takes. A dot steps into an object.
const (
	KeyMaxResults    = "defaults.max_results"
	KeySearchOrder   = "auto.search"
	KeyFetchOrder    = "auto.fetch"
	KeyContact       = "contact"
	KeyGitHubToken   = "useGitHubToken"
	KeyAllowHosts    = "allowHosts"
	KeyNoSandbox     = "browser.noSandbox"
	KeyTheme         = "theme"
	KeyReadAhead     = "readAhead"
	KeyPictures      = "pictures"
	KeyHistory       = "library.history"
	KeyLibraryMB     = "library.maxMegabytes"
	KeySearchMinutes = "library.searchCacheMinutes"
	KeyPageMinutes   = "library.pageCacheMinutes"

	keyBaseURLs     = "baseUrls"
	keyApproved     = "approvedProjects"
	keyAPIKeys      = "apiKeys"
	keyCommandTable = "apiKeyCommands"
	keyKeyring      = "keyring"
	keyKeymap       = "keymap"
)

// MaxResults is the most results that one search may ask for.
const MaxResults = 20

// Themes lists the values of the theme setting, the default first.
var Themes = []string{"auto", "dark", "light"}

// Config is the general file's settings, with defaults filled in.
type Config struct {
	MaxResults int
	// SearchOrder and FetchOrder are what "auto" means; empty for the built-in order.
	SearchOrder, FetchOrder []string
	// AllowHosts is the file's own list; AllowedHosts adds the environment's.
	AllowHosts []string
	Theme      string
	// Contact is the user's e-mail address or URL for the agent string, or empty.
	Contact string
	// UseGitHubToken lets the GitHub reader send GH_TOKEN or GITHUB_TOKEN.
	UseGitHubToken bool
	// NoSandbox lets the browser run without its sandbox, as it must for root.
	NoSandbox bool
	// ReadAhead lets the app fetch the top results before one is chosen.
	ReadAhead bool
	// Pictures has the app show a page's pictures unasked.
	Pictures bool
	// Keymap gives the app's actions other keys, by name. The app checks both.
	Keymap map[string][]string
	// History says whether searches, pages and answers are kept.
	History   bool
	LibraryMB int
	// SearchMinutes and PageMinutes are how long a stored copy stands in for a request.
	SearchMinutes, PageMinutes int
	// Warnings are about keys that look like typos, and so may not do what was meant.
	Warnings []string

	env         Env
	baseURLs    map[string]string
	approved    []string
	apiKeys     map[string]string
	keyCommands map[string][]string
	// inKeyring maps a provider to when its key was stored, which tells a running process to read it again.
	inKeyring map[string]string
}

// Defaults is the Config of an empty file.
func (e Env) Defaults() Config {
	return Config{
		env: e, MaxResults: 5, Theme: Themes[0], History: true, LibraryMB: 500, SearchMinutes: 15, PageMinutes: 24 * 60,
	}
}

// Load reads the general file. On an error it returns the defaults too.
func (e Env) Load() (Config, error) {
	object, duplicates, err := jsonfile.ReadWithDuplicates(e.ConfigPath())
	if err != nil {
		return e.Defaults(), err
	}
	config, err := e.parseConfig(object)
	if err != nil {
		return e.Defaults(), e.badConfig(err)
	}
	for _, host := range e.environmentHosts() {
		if err := checkHost(host); err != nil {
			return e.Defaults(), fmt.Errorf("FORAGE_ALLOW_HOSTS %w.", err)
		}
	}
	for _, typo := range typos(object, duplicates, config.fields()) {
		config.Warnings = append(config.Warnings, e.ShortPath(e.ConfigPath())+": "+typo)
	}
	return config, nil
}

func (e Env) badConfig(err error) error {
	return fmt.Errorf("%s: %w. Mend the file; forage has left it as it is.", e.ConfigPath(), err)
}

// Set saves one of the Key settings; nil restores its default.
func (e Env) Set(key string, value any) error {
	return e.updateConfig(func(object jsonfile.Object, _ Config) error {
		return object.Set(value, strings.Split(key, ".")...)
	})
}

// SetBaseURL saves a provider's base URL; empty removes it.
func (e Env) SetBaseURL(provider, url string) error {
	return e.updateConfig(func(object jsonfile.Object, _ Config) error {
		if url == "" {
			return object.Set(nil, keyBaseURLs, provider)
		}
		return object.Set(url, keyBaseURLs, provider)
	})
}

// updateConfig saves a change, unless the file is bad before it or would be after.
func (e Env) updateConfig(change func(jsonfile.Object, Config) error) error {
	return jsonfile.Update(e.ConfigPath(), e.lockPath(), func(object jsonfile.Object) error {
		config, err := e.parseConfig(object)
		if err != nil {
			return e.badConfig(err)
		}
		if err := change(object, config); err != nil {
			return err
		}
		if _, err := e.parseConfig(object); err != nil {
			return fmt.Errorf("Not saved: %w.", err)
		}
		return nil
	})
}

// Env is the environment that the settings were read in.
func (c Config) Env() Env { return c.env }

// BaseURL gives a provider's base URL, if any, and the variable or file that set it.
func (c Config) BaseURL(provider, variableName string) (url, setBy string) {
	if url := c.env.Get(variableName); url != "" {
		return url, variableName
	}
	return c.baseURLs[provider], c.env.ConfigPath()
}

// AllowedHosts lists the private hosts and ranges that an agent may reach.
func (c Config) AllowedHosts() []string { return slices.Concat(c.env.environmentHosts(), c.AllowHosts) }

func (e Env) environmentHosts() []string { return SplitList(e.Get("FORAGE_ALLOW_HOSTS")) }

// SplitList reads a list as people type one: separated by commas or spaces.
func SplitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

type field struct {
	key    string
	decode decoder
}

// fields lists the file's keys, each decoding into c.
func (c *Config) fields() []field {
	const aYear = 365 * 24 * 60
	return []field{
		{KeyMaxResults, number(&c.MaxResults, 1, MaxResults)},
		{KeySearchOrder, list(&c.SearchOrder, nil)},
		{KeyFetchOrder, list(&c.FetchOrder, nil)},
		{KeyAllowHosts, list(&c.AllowHosts, checkHost)},
		{KeyTheme, choice(&c.Theme, Themes)},
		{KeyReadAhead, typed(&c.ReadAhead, "true or false")},
		{KeyPictures, typed(&c.Pictures, "true or false")},
		{keyKeymap, keymap(&c.Keymap)},
		{KeyHistory, typed(&c.History, "true or false")},
		{KeyLibraryMB, number(&c.LibraryMB, 1, 1_000_000)},
		{KeySearchMinutes, number(&c.SearchMinutes, 0, aYear)},
		{KeyPageMinutes, number(&c.PageMinutes, 0, aYear)},
		{keyBaseURLs, table(&c.baseURLs)},
		{keyApproved, typed(&c.approved, "a list of folders")},
		{keyAPIKeys, table(&c.apiKeys)},
		{keyCommandTable, commandTable(&c.keyCommands)},
		{KeyContact, contact(&c.Contact)},
		{KeyGitHubToken, typed(&c.UseGitHubToken, "true or false")},
		{KeyNoSandbox, typed(&c.NoSandbox, "true or false")},
		{keyKeyring, table(&c.inKeyring)},
	}
}

func (e Env) parseConfig(object jsonfile.Object) (Config, error) {
	c := e.Defaults()
	for _, field := range c.fields() {
		// The docs write a path with a dot. Taken for an unknown key, "library.history" would silently keep history on.
		if outer, inner, nested := strings.Cut(field.key, "."); nested && object[field.key] != nil {
			return c, fmt.Errorf(`%q must be written as one object in another: "%s": {"%s": …}`, field.key, outer, inner)
		}
		raw, err := object.Get(strings.Split(field.key, ".")...)
		if err != nil {
			return c, err
		}
		if raw == nil || string(raw) == "null" {
			continue
		}
		if err := field.decode(raw); err != nil {
			return c, fmt.Errorf("%q %w", field.key, err)
		}
	}
	return c, nil
}
