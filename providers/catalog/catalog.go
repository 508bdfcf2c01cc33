// Package catalog lists the built-in providers. It is separate because each of them imports package providers.
package catalog

import (
	"forage/providers"
	"forage/providers/browser"
	"forage/providers/direct"
	"forage/providers/services"
)

// Providers lists them in the order that they are shown.
func Providers(chromium *browser.Browser) []providers.Provider {
	return []providers.Provider{
		services.Tavily(),
		services.AnySearch(),
		services.Jina(),
		services.Exa(),
		services.Serper(),
		services.Firecrawl(),
		services.Brave(),
		services.TinyFish(),
		services.SerpAPI(),
		services.SearXNG(),
		services.DuckDuckGo(),
		services.StackExchange(),
		direct.Provider(),
		chromium.Provider(),
	}
}
