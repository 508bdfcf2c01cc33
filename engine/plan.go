package engine

import (
	"slices"
	"strings"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// plan is the providers that one call will use.
type plan struct {
	services []Service
	// fallback means that the first success ends the call.
	fallback bool
	// resultsOnly means that its hosted readers get only the URLs that a search returned.
	resultsOnly bool
	warnings    []string
	// untried are the keyless providers that a fallback order leaves out.
	untried []Service
}

// untriedHint is empty, or a sentence to follow the message of a search's fallback order that came to nothing.
func (p plan) untriedHint() string {
	if len(p.untried) == 0 {
		return ""
	}
	return "Not tried, and needing no key: " + strings.Join(Names(p.untried), ", ") +
		". Name one, or add it to the auto order in Settings."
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
			return plan{}, Invalid(wire.Fail(problem.Kind, "%v Usable for %s: auto, %s.", problem, method,
				strings.Join(Names(s.Usable(method)), ", ")))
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
		// If a page needs the browser and there is none, its failure says what to install.
		if service, _ := s.Service(name); service.isBrowser() && service.Can(method) {
			p.services = append(p.services, service)
			continue
		}
		service, problem := s.pick(method, name)
		if problem == nil {
			p.services = append(p.services, service)
			continue
		}
		// Having no instance is the ordinary state of a provider that needs one.
		address, _ := s.Config.BaseURL(service.Name, service.URLVariable())
		if service.Address != providers.RequiredAddress || address != "" {
			p.warnings = append(p.warnings, "auto skips a provider: "+problem.Message)
		}
	}
	if method == SearchMethod {
		p.untried = slices.DeleteFunc(s.Usable(method), func(service Service) bool {
			return !service.Keyless || slices.Contains(Names(p.services), service.Name)
		})
	}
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
	return service, service.Problem()
}

// preferringFull moves to the front of a fallback order the services that can give a whole page.
func (p plan) preferringFull() plan {
	if !p.fallback {
		return p
	}
	var full, selective []Service
	for _, service := range p.services {
		if service.GivesFull {
			full = append(full, service)
		} else {
			selective = append(selective, service)
		}
	}
	p.services = append(full, selective...)
	return p
}

func (p plan) service(name string) (Service, bool) { return Setup{Services: p.services}.Service(name) }

func (p plan) schedule() schedule {
	return schedule{names: Names(p.services), limit: maxConcurrentProviders, fallback: p.fallback}
}
