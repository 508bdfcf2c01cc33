package engine

import (
	"slices"

	"forage/providers"
	"forage/providers/wire"
)

// NextFetcher names a usable provider that has not been tried on a page: from the auto order
// first, then from the rest.
func (e *Engine) NextFetcher(address string, tried Outcomes[providers.Page]) (string, error) {
	setup, err := e.Setup()
	if err != nil {
		return "", err
	}
	url, err := wire.ParseURL(address)
	if err != nil {
		return "", Invalid(err)
	}
	private := wire.PrivateHost(url.Hostname()) ||
		slices.ContainsFunc(tried, func(o Outcome[providers.Page]) bool { return wire.PrivateNetwork(o.Value.Private) })
	for _, name := range slices.Concat(setup.Order(FetchMethod), Names(setup.Services)) {
		service, problem := setup.pick(FetchMethod, name)
		asked := slices.ContainsFunc(tried, func(o Outcome[providers.Page]) bool { return o.Provider == service.Name })
		if problem == nil && !asked && (!service.Hosted || !private) {
			return service.Name, nil
		}
	}
	if private {
		return "", wire.Fail(wire.Refused, "This address is private, so no hosted provider may be sent it.")
	}
	return "", wire.Fail(wire.Unknown, "Every provider that is set up has been tried. Add a key for another in Settings.")
}
