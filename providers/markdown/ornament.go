package markdown

import "forage/providers/internal/lazy"

var ornamentAddress = lazy.Regexp(`(?i)` +
	`//([\w-]+\.)*(shields\.io|badgen\.net|gravatar\.com|badge\.fury\.io|feeds\.feedburner\.com|pixel\.wp\.com)/|` +
	`//avatars?\d*\.|/(badges?|avatars?)/|` +
	`[/_-](badge|avatar|favicon|spacer|1x1)(\.\w+)?($|\?)|/(pixel|blank|clear|transparent|beacon)\.gif|` +
	`//(api\.)?travis-ci\.(org|com)/.*\.(svg|png)`)

// IsOrnament reports an image's address that is a badge's, an avatar's or a tracker's.
func IsOrnament(address string) bool { return ornamentAddress().MatchString(address) }
