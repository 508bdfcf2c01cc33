package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/direct"
	"forage/settings"
)

// Fact is one effective setting. Origin is empty for a default.
type Fact struct{ Name, Value, Origin string }

// CodexFacts lists the effective Codex settings, under pi-codex-search's names.
func CodexFacts(c settings.Codex) []Fact {
	setting := func(name, key, unset string) Fact {
		value, scope := c.Value(key)
		if scope == settings.ScopeDefault {
			return Fact{Name: name, Value: cmp.Or(unset, value)}
		}
		return Fact{name, value, string(scope)}
	}
	return []Fact{
		setting("enabled", settings.CodexEnabled, ""),
		{Name: "searchToolName", Value: "codex_search"},
		{Name: "standaloneToolName", Value: "codex_standalone_web"},
		setting("model", settings.CodexModel, "(auto from /codex/models)"),
		setting("baseUrl", settings.CodexBaseURL, "(default)"),
		setting("clientVersion", settings.CodexClientVersion, "(default)"),
		setting("searchContextSize", settings.CodexContextSize, ""),
		setting("freshness", settings.CodexFreshness, ""),
		{Name: "searchApi", Value: "responses"},
		setting("standaloneEnabled", settings.CodexStandalone, ""),
		setting("maxBatchSize", settings.CodexBatchSize, ""),
		{Name: "standaloneBatchSize", Value: "1"},
	}
}

// CodexSources lists the keys that each layer sets, with its file as the origin.
func CodexSources(c settings.Codex) (facts []Fact) {
	for _, layer := range []settings.CodexLayer{c.Env, c.Project, c.Home} {
		keys := strings.Join(slices.Sorted(maps.Keys(layer.Values)), ", ")
		switch {
		case !layer.Exists:
			keys = "(none)"
		case layer.Scope == settings.ScopeProject && !c.Trust.Trusted:
			keys = "(not trusted, so not read)"
		case keys == "":
			keys = "(empty)"
		}
		facts = append(facts, Fact{string(layer.Scope), keys, LayerPath(c, layer.Scope)})
	}
	return facts
}

// LayerPath writes a scope's file from the project's folder, or from ~.
func LayerPath(c settings.Codex, scope settings.Scope) string {
	path := c.Layer(scope).Path
	if relative, err := filepath.Rel(c.Trust.Dir, path); err == nil && scope == settings.ScopeProject {
		return relative
	}
	return c.Environment().ShortPath(path)
}

// Facts lists the effective settings of the general file, under their keys there.
func (s Setup) Facts() []Fact {
	defaults := Setup{Config: s.Config.Env().Defaults(), Services: s.Services}.values()
	facts := s.values()
	for i, fact := range facts {
		if fact != defaults[i] {
			facts[i].Origin = "file"
		}
	}
	if hosts := s.Config.Env().Defaults().AllowedHosts(); len(hosts) > 0 {
		facts = append(facts, Fact{"FORAGE_ALLOW_HOSTS", strings.Join(hosts, ", "), "env"})
	}
	for _, site := range direct.SiteNames() {
		if _, isProvider := s.Service(site); !isProvider {
			s.Services = append(slices.Clip(s.Services),
				newService(providers.Provider{Name: site, Address: providers.OptionalAddress}, s.Config))
		}
	}
	for _, service := range s.Services {
		if _, setBy := s.Config.BaseURL(service.Name, service.URLVariable()); service.BaseURL != "" {
			fact := Fact{"baseUrls." + service.Name, service.BaseURL, "file"}
			if setBy == service.URLVariable() {
				fact.Origin = "env"
			}
			facts = append(facts, fact)
		}
	}
	return facts
}

func (s Setup) values() []Fact {
	c := s.Config
	return []Fact{
		{Name: settings.KeyMaxResults, Value: strconv.Itoa(c.MaxResults)},
		{Name: settings.KeySearchOrder, Value: strings.Join(s.Order(SearchMethod), ", ")},
		{Name: settings.KeyFetchOrder, Value: s.DescribeOrder(FetchMethod, s.Order(FetchMethod), ", ")},
		{Name: settings.KeyTheme, Value: c.Theme},
		{Name: settings.KeyReadAhead, Value: fmt.Sprint(c.ReadAhead)},
		{Name: settings.KeyPictures, Value: fmt.Sprint(c.Pictures)},
		{Name: settings.KeyHistory, Value: fmt.Sprint(c.History)},
		{Name: settings.KeySearchMinutes, Value: strconv.Itoa(c.SearchMinutes)},
		{Name: settings.KeyPageMinutes, Value: strconv.Itoa(c.PageMinutes)},
		{Name: settings.KeyLibraryMB, Value: strconv.Itoa(c.LibraryMB)},
		{Name: settings.KeyAllowHosts, Value: cmp.Or(strings.Join(c.AllowHosts, ", "), "(none)")},
		{Name: settings.KeyContact, Value: cmp.Or(c.Contact, "(none)")},
		{Name: settings.KeyGitHubToken, Value: fmt.Sprint(c.UseGitHubToken)},
		{Name: settings.KeyNoSandbox, Value: fmt.Sprint(c.NoSandbox)},
	}
}

// ResetCodex deletes a scope's file, and says what happened.
func ResetCodex(project settings.Project, scope settings.Scope) (message string, err error) {
	deleted, err := settings.ResetCodex(project, scope)
	if !deleted {
		return fmt.Sprintf("There is no %s file to delete.", scope), err
	}
	return "Deleted " + project.CodexPath(scope) + ".", nil
}
