package engine

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/browser"
	"forage/providers/catalog"
	"forage/providers/clean"
	"forage/providers/direct"
	"forage/providers/wire"
	"forage/settings"
)

// Auto stands for the user's fallback order in a list of providers.
const Auto = "auto"

// Method is one of the two things that a provider can do.
type Method string

const (
	SearchMethod Method = "search"
	FetchMethod  Method = "fetch"
)

// DefaultOrder is what Auto means until the user says otherwise.
func DefaultOrder(method Method) []string {
	if method == SearchMethod {
		return []string{"searxng", "tavily", "anysearch"}
	}
	return []string{"direct", browser.Name, "jina", "tavily", "anysearch"}
}

// Service is a provider as this user has set it up.
type Service struct {
	providers.Provider
	KeySource settings.KeySource
	BaseURL   string

	problem *wire.Error
	// lacksProgram is set for the browser, which is not looked for until that matters.
	lacksProgram func() *wire.Error
	env          settings.Env
}

// Problem says why it cannot be called now, and how to fix that. It is nil if it can.
func (s Service) Problem() *wire.Error {
	if s.lacksProgram != nil {
		return s.lacksProgram()
	}
	return s.problem
}

func (s Service) Can(method Method) bool {
	if method == SearchMethod {
		return s.Searcher != nil
	}
	return s.Fetcher != nil
}

// Hint says in a few words when to choose the provider for a method.
func (s Service) Hint(method Method) string {
	if method == SearchMethod {
		return clean.Line(s.SearchHint)
	}
	return clean.Line(s.FetchHint)
}

// origin changes when a provider's name comes to mean something else, which invalidates its copies and limits.
func (s Service) origin() string {
	if s.Source == "" {
		return s.BaseURL
	}
	file, err := os.Stat(s.Source)
	if err != nil {
		return s.Source
	}
	return fmt.Sprint(s.Source, " ", file.Size(), " ", file.ModTime().UnixNano())
}

// extractor is the version that a copy needs to stand in for a request. An older one still serves offline.
func (s Service) extractor() int {
	if s.isDirect() || s.isBrowser() {
		return direct.ExtractorVersion
	}
	return 0
}

func (s Service) isDirect() bool { return s.Name == "direct" && s.Source == "" }

func (s Service) isBrowser() bool { return s.Name == browser.Name && s.Source == "" }

func (s Service) produced(item library.Item) bool {
	return item.Provider == s.Name && item.Origin == s.origin() && !s.isLibrary()
}

// Setup is the settings and providers in force at one moment.
type Setup struct {
	Config   settings.Config
	Services []Service
	// Warnings are about adapters that did not load, and the like.
	Warnings []string
}

// Setup reads the settings and the adapters. If the settings are bad it returns that error
// along with the default setup.
func (e *Engine) Setup() (Setup, error) {
	config, err := e.env.Load()
	if err != nil {
		err = Invalid(err)
	}
	all := append(catalog.Providers(e.browser), libraryProvider)
	custom, warnings := e.adapters.Load(e.env.AdapterDir())
	setup := Setup{Config: config, Warnings: slices.Concat(config.Warnings, warnings)}
	for _, provider := range custom {
		at := slices.IndexFunc(all, func(p providers.Provider) bool { return p.Name == provider.Name })
		if at < 0 {
			all = append(all, provider)
			continue
		}
		all[at] = provider
		setup.Warnings = append(setup.Warnings,
			fmt.Sprintf("The adapter %s replaces the provider %s.", provider.Source, provider.Name))
	}
	for _, provider := range all {
		setup.Services = append(setup.Services, newService(provider, config))
	}
	setup.Warnings = append(setup.Warnings, config.ProviderTypos(Names(setup.Services))...)
	return setup, err
}

func newService(provider providers.Provider, config settings.Config) Service {
	service := Service{
		Provider: provider, env: config.Env(), KeySource: config.KeySource(provider.Name, provider.KeyVariable),
	}
	address, setBy := config.BaseURL(provider.Name, provider.URLVariable())
	if address != "" && provider.Address != providers.NoAddress {
		var err error
		service.BaseURL, err = serviceURL(address)
		if err != nil {
			service.problem = wire.Fail(wire.Schema, "The %s URL in %s cannot be used. %v", provider.Name, setBy, err)
			return service
		}
	}
	if service.isBrowser() {
		service.lacksProgram = sync.OnceValue(func() *wire.Error { return browser.Lacks(config) })
	}
	service.problem = provider.Lacks(service.KeySource != settings.NoKey, address != "")
	return service
}

// checkedURLs caches wire.ServiceURL, which each call would otherwise run for every provider.
var checkedURLs sync.Map

func serviceURL(address string) (string, error) {
	if checked, ok := checkedURLs.Load(address); ok {
		return checked.(string), nil
	}
	checked, err := wire.ServiceURL(address)
	if err == nil {
		checkedURLs.Store(address, checked)
	}
	return checked, err
}

// Service finds a provider by name, in any case.
func (s Setup) Service(name string) (Service, bool) {
	at := slices.IndexFunc(s.Services, func(service Service) bool { return strings.EqualFold(service.Name, name) })
	if at < 0 {
		return Service{}, false
	}
	return s.Services[at], true
}

// Usable lists the providers that can be called for a method right now.
func (s Setup) Usable(method Method) []Service {
	return slices.DeleteFunc(slices.Clone(s.Services), func(service Service) bool {
		return !service.Can(method) || service.Problem() != nil
	})
}

// Order is the user's fallback order for a method, usable or not.
func (s Setup) Order(method Method) []string {
	order := s.Config.FetchOrder
	if method == SearchMethod {
		order = s.Config.SearchOrder
	}
	if len(order) == 0 {
		return DefaultOrder(method)
	}
	return order
}

func Names(services []Service) []string {
	names := make([]string, len(services))
	for i, service := range services {
		names[i] = service.Name
	}
	return names
}

// access gets the service's key, which is the only moment that the keyring is opened.
// The notes say why a stored key was not used.
func (s Setup) access(ctx context.Context, service Service) (access providers.Access, notes []string, err error) {
	key, warning := s.Config.Key(ctx, service.Name, service.KeyVariable)
	wire.Secret(key)
	if service.Lacks(key != "", true) != nil {
		return access, nil, wire.Fail(wire.Auth, "%s", warning)
	}
	if warning != "" {
		notes = []string{clean.Line(warning)}
	}
	access = s.visitor()
	access.Key, access.BaseURL = key, service.BaseURL
	return access, notes, nil
}

// visitor is the part of any access that describes the user.
func (s Setup) visitor() providers.Access {
	return providers.Access{Contact: s.Config.Contact, Languages: s.Config.Env().Languages()}
}
