package engine

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"forage/engine/library"
	"forage/engine/quota"
	"forage/providers"
	"forage/providers/wire"
)

// call is what one search or fetch works with: the settings at its start, the caller's view of the library, and a plan.
type call struct {
	setup   Setup
	library scopedLibrary
	plan    plan
}

// withinLimits makes a provider's request with its key, within the limits that all processes share.
func withinLimits[T any](
	ctx context.Context, c call, service Service, request func(providers.Access) (T, error),
) Outcome[T] {
	access, notes, err := c.setup.access(ctx, service)
	outcome := Outcome[T]{Status: Status{Notes: notes, Err: wire.AsError(err)}}
	if err != nil {
		return outcome
	}
	access.Sites = siteAccess{c.setup, c.library.store}
	// One site's refusal says nothing of the next, so direct has no limits but those of its site readers.
	if service.Source != "" || service.Address != providers.NoAddress {
		account := quota.Open(ctx, c.library.store, service.Name, access.Key+"\n"+service.origin())
		if c.plan.fallback && account.Cooling > 0 {
			until := humanize.Time(time.Now().Add(account.Cooling))
			outcome.Err = wire.Fail(wire.Quota,
				"It was out of quota, so auto skips it until %s. Name it to try it now, or set a new key.", until)
			return outcome
		}
		access.Pacer = account
		defer func() { account.Settle(outcome.Err) }()
	}
	outcome.Value, err = request(access)
	outcome.Err = wire.AsError(err)
	return outcome
}

// siteAccess is providers.Sites under the settings of one call. Nothing is looked up until a site is read.
type siteAccess struct {
	setup Setup
	store *library.Store
}

func (s siteAccess) Access(ctx context.Context, site string) (access providers.Access, err error) {
	config := s.setup.Config
	// A site that is also a search provider has that provider's key and address.
	if service, found := s.setup.Service(site); found && service.Source == "" {
		if service.Problem() != nil {
			return access, service.Problem()
		}
		access, _, err = s.setup.access(ctx, service)
		return access, err
	}
	if address, setBy := config.BaseURL(site, providers.Provider{Name: site}.URLVariable()); address != "" {
		access.BaseURL, err = serviceURL(address)
		if err != nil {
			return access, wire.Fail(wire.Schema, "The %s URL in %s cannot be used. %v", site, setBy, err)
		}
	}
	if site == "github" && config.UseGitHubToken {
		access.Key, _ = config.Env().GitHubToken()
	}
	return access, nil
}

func (s siteAccess) Pacer(ctx context.Context, limit string, access providers.Access) providers.Pacer {
	return quota.Open(ctx, s.store, limit, access.Key+"\n"+access.BaseURL)
}
