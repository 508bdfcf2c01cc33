package engine

import (
	"context"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// siteAccess is providers.Sites under the settings of one call. Nothing is looked up until a site is read.
type siteAccess struct {
	setup Setup
	store *library.Store
}

func (s siteAccess) Access(ctx context.Context, site string) (access providers.Access, err error) {
	config := s.setup.Config
	// A site that is also a search provider has that provider's key and address.
	if service, found := s.setup.Service(site); found && service.Source == "" {
		if service.Problem != nil {
			return access, service.Problem
		}
		access, _, err = s.setup.access(ctx, service)
		return access, err
	}
	if address, setBy := config.BaseURL(site, providers.Provider{Name: site}.URLVariable()); address != "" {
		if access.BaseURL, err = serviceURL(address); err != nil {
			return access, wire.Fail(wire.Schema, "The %s URL in %s cannot be used. %v", site, setBy, err)
		}
	}
	if site == "github" && config.UseGitHubToken {
		access.Key, _ = config.Env().GitHubToken()
	}
	return access, nil
}

func (s siteAccess) Pacer(ctx context.Context, limit string, access providers.Access) providers.Pacer {
	return s.store.AccountContext(ctx, limit, access.Key+"\n"+access.BaseURL)
}
