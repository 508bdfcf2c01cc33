package wire

import (
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Masking anything shorter would garble ordinary words, and no service issues such keys.
const minSecretLength = 8

var secrets struct {
	sync.RWMutex
	known []string
}

// Secret registers a key or token, so that Redact removes it from then on.
func Secret(value string) {
	if len(value) < minSecretLength {
		return
	}
	secrets.Lock()
	defer secrets.Unlock()
	for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value)} {
		if !slices.Contains(secrets.known, spelling) {
			secrets.known = append(secrets.known, spelling)
		}
	}
	// Longest first, or a key that begins with another would be masked only in part.
	slices.SortFunc(secrets.known, func(a, b string) int { return len(b) - len(a) })
}

// Redact masks every registered secret in text, plain or percent-encoded.
func Redact(text string) string {
	secrets.RLock()
	defer secrets.RUnlock()
	for _, secret := range secrets.known {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}
