package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"forage/providers"
	"forage/providers/catalog"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// Auto stands for the user's fallback order in a list of providers.
const Auto = "auto"

// Method is one of the two things that a provider can do.
type Method string

// The methods.
const (
	SearchMethod Method = "search"
	FetchMethod  Method = "fetch"
)

// DefaultOrder is what Auto means until the user says otherwise.
func DefaultOrder(method Method) []string {
	if method == SearchMethod {
		return []string{"searxng", "tavily", "anysearch"}
	}
	return []string{"direct", "jina", "tavily", "anysearch"}
}

// Service is a provider as this user has set it up.
type Service struct {
	providers.Provider
	KeySource settings.KeySource
	BaseURL   string
	// Problem says why it cannot be called now, and how to mend that.
	Problem *wire.Error

	env settings.Env
}

// Can reports whether the provider has the method.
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
	all := append(catalog.Providers(), libraryProvider)
	custom, warnings := e.adapters.Load(e.env.AdapterDir())
	setup := Setup{Config: config, Warnings: slices.Concat(config.Warnings, warnings)}
	for _, provider := range custom {
		at := slices.IndexFunc(all, func(p providers.Provider) bool { return p.Name == provider.Name })
		if at < 0 {
			all = append(all, provider)
			continue
		}
		all[at] = provider
		setup.Warnings = append(setup.Warnings, fmt.Sprintf("The adapter %s replaces the provider %s.", provider.Source, provider.Name))
	}
	for _, provider := range all {
		setup.Services = append(setup.Services, newService(provider, config))
	}
	setup.Warnings = append(setup.Warnings, config.ProviderSlips(Names(setup.Services))...)
	return setup, err
}

func newService(provider providers.Provider, config settings.Config) Service {
	service := Service{Provider: provider, env: config.Env(), KeySource: config.KeySource(provider.Name, provider.KeyVariable)}
	address, setBy := config.BaseURL(provider.Name, provider.URLVariable())
	if address != "" && provider.Address != providers.NoAddress {
		var err error
		if service.BaseURL, err = serviceURL(address); err != nil {
			service.Problem = wire.Fail(wire.Schema, "The %s URL in %s cannot be used. %v", provider.Name, setBy, err)
			return service
		}
	}
	service.Problem = provider.Lacks(service.KeySource != settings.NoKey, address != "")
	return service
}

// checkedURLs spares each call the checking of every provider's address.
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
	return slices.DeleteFunc(slices.Clone(s.Services), func(service Service) bool { return !service.Can(method) || service.Problem != nil })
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

// Names lists the names of services.
func Names(services []Service) []string {
	names := make([]string, len(services))
	for i, service := range services {
		names[i] = service.Name
	}
	return names
}

// plan is the providers that one call will use.
type plan struct {
	services []Service
	// fallback means that the first success ends the call.
	fallback bool
	// resultsOnly means that its hosted readers get only the URLs that a search returned.
	resultsOnly bool
	// skip, if set, leaves out a provider of the fallback order when its turn comes.
	skip     func(Service) bool
	warnings []string
	// untried are the keyless providers that a fallback order leaves out.
	untried []Service
}

// untriedHint is empty, or a sentence to follow the message of a search's fallback order that came to nothing.
func (p plan) untriedHint() string {
	if len(p.untried) == 0 {
		return ""
	}
	return "Not tried, and needing no key: " + strings.Join(Names(p.untried), ", ") + ". Name one, or add it to the auto order in Settings."
}

func (p plan) schedule() schedule {
	s := schedule{names: Names(p.services), limit: maxConcurrentProviders, fallback: p.fallback}
	if p.skip != nil {
		s.skip = func(i int) bool { return p.skip(p.services[i]) }
	}
	return s
}

// plan checks every name before any request is made. No name at all means Auto.
func (s Setup) plan(method Method, names []string) (plan, error) {
	isAuto := func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), Auto) }
	if len(names) == 0 || len(names) == 1 && isAuto(names[0]) {
		return s.autoPlan(method)
	}
	if slices.ContainsFunc(names, isAuto) {
		return plan{}, Invalidf(`"auto" stands alone. Give either "auto" or the names of providers.`)
	}
	var p plan
	for _, name := range names {
		service, problem := s.pick(method, name)
		if problem != nil {
			return plan{}, Invalid(wire.Fail(problem.Kind, "%v Usable for %s: auto, %s.", problem, method, strings.Join(Names(s.Usable(method)), ", ")))
		}
		if slices.Contains(Names(p.services), service.Name) {
			return plan{}, Invalidf("%s is named twice. List each provider once.", service.Name)
		}
		p.services = append(p.services, service)
	}
	return p, nil
}

func (s Setup) autoPlan(method Method) (plan, error) {
	p := plan{fallback: true, resultsOnly: s.ResultsOnly(method)}
	for _, name := range s.Order(method) {
		service, problem := s.pick(method, name)
		if problem == nil {
			p.services = append(p.services, service)
			continue
		}
		// Having no instance is the ordinary state of a provider that needs one.
		if address, _ := s.Config.BaseURL(service.Name, service.URLVariable()); service.Address != providers.RequiredAddress || address != "" {
			p.warnings = append(p.warnings, "auto skips a provider: "+problem.Message)
		}
	}
	p.untried = slices.DeleteFunc(s.Usable(method), func(service Service) bool {
		return !service.Keyless || slices.Contains(Names(p.services), service.Name)
	})
	if len(p.services) == 0 {
		return p, Invalidf("No provider in the auto order (%s) can %s now. Change the order in Settings, or name one of: %s.",
			strings.Join(s.Order(method), ", "), method, strings.Join(Names(s.Usable(method)), ", "))
	}
	return p, nil
}

func (s Setup) pick(method Method, name string) (Service, *wire.Error) {
	service, found := s.Service(strings.TrimSpace(name))
	switch {
	case !found:
		return service, wire.Fail(wire.Schema, "There is no provider named %q.", clean.Cut(name, 60))
	case !service.Can(method):
		return service, wire.Fail(wire.Schema, "%s cannot %s.", service.Name, method)
	}
	return service, service.Problem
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
