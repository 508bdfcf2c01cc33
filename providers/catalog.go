package providers

// Catalog lists the built-in services, in the order that they are shown.
func Catalog() []Provider {
	return []Provider{
		tavily(),
		anysearch(),
		jina(),
		exa(),
		serper(),
		firecrawl(),
		brave(),
		tinyfish(),
		serpapi(),
		searxng(),
		duckduckgo(),
		stackexchange(),
		direct(),
	}
}
