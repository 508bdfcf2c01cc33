package providers

// ExtractorVersion is stored with each page that direct reads. Raise it when a release reads pages
// better, so that the cache and a collection's update do not hide that behind older copies.
const ExtractorVersion = 5
